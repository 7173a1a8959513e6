# An earlier request cannot be read, so the next apply makes a new one.
terraform import oneview_appliance_certificate_request.this https
