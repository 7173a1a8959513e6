data "oneview_ethernet_networks" "production" {
  name_regex            = "^prod-"
  ethernet_network_type = "Tagged"
}

output "production_vlans" {
  value = { for network in data.oneview_ethernet_networks.production.members : network.name => network.vlan_id }
}
