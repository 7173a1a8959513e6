# There is only one. A create adopts it too.
terraform import oneview_email_settings.this email-config
