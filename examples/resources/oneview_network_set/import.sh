# By name or URI.
terraform import oneview_network_set.tenants tenants
