# There is only one. A create adopts it too.
terraform import oneview_appliance_time_and_locale.this time-locale
