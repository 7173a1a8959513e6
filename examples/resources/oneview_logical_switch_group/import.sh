# By name or URI.
terraform import oneview_logical_switch_group.top_of_rack top-of-rack
