# By name or URI.
terraform import oneview_server_profile.web web-01
