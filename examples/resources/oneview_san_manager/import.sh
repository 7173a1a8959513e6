# By host name or URI.
terraform import oneview_san_manager.fabric_a 198.51.100.21
