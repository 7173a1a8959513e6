resource "oneview_ethernet_network" "backup" {
  name    = "backup"
  vlan_id = 30
}

resource "oneview_connection_templates" "backup" {
  uri = oneview_ethernet_network.backup.connection_template_uri

  bandwidth {
    typical_bandwidth = 1000
    maximum_bandwidth = 5000
  }
}
