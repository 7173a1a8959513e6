# By name or URI.
terraform import oneview_server_hardware_type.compute compute
