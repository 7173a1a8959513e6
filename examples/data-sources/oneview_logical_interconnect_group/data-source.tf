data "oneview_logical_interconnect_group" "ethernet" {
  name = "LIG-Ethernet"
}

output "uplink_sets" {
  value = data.oneview_logical_interconnect_group.ethernet.uplink_set[*].name
}
