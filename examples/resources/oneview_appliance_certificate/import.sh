# There is only one. A create adopts it too.
terraform import oneview_appliance_certificate.this https
