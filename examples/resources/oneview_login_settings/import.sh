# There is only one. A create adopts it too.
terraform import oneview_login_settings.this global-settings
