# By alias or URI.
terraform import oneview_server_certificate.vcenter vcenter
