# By name, or by URI where several logical interconnects have one of that name.
terraform import oneview_uplink_set.backup backup
