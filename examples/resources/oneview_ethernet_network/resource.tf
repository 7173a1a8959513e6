resource "oneview_ethernet_network" "production" {
  name       = "production"
  vlan_id    = 100
  purpose    = "General"
  smart_link = true

  bandwidth {
    typical_bandwidth = 2500
    maximum_bandwidth = 10000
  }
}
