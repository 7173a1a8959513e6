resource "oneview_ethernet_network" "production" {
  name    = "production"
  vlan_id = 100
}

# A name or a URI.
data "oneview_ethernet_network" "production" {
  name = oneview_ethernet_network.production.name
}

output "production_vlan" {
  value = data.oneview_ethernet_network.production.vlan_id
}
