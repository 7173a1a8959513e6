data "oneview_logical_interconnect" "frame1" {
  name = "Frame1-LIG-Ethernet"
}

resource "oneview_uplink_set" "backup" {
  name                     = "backup"
  logical_interconnect_uri = data.oneview_logical_interconnect.frame1.uri
}

# The name is unique only within a logical interconnect.
data "oneview_uplink_set" "backup" {
  name                     = oneview_uplink_set.backup.name
  logical_interconnect_uri = oneview_uplink_set.backup.logical_interconnect_uri
}

output "reachability" {
  value = data.oneview_uplink_set.backup.reachability
}
