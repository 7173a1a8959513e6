# By name or URI.
terraform import oneview_logical_interconnect_group.ethernet LIG-production
