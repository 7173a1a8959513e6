resource "oneview_ethernet_network" "production" {
  name    = "production"
  vlan_id = 100
}

resource "oneview_logical_interconnect_group" "ethernet" {
  name                 = "LIG-production"
  interconnect_bay_set = 3
  redundancy_type      = "Redundant"

  interconnect_map_entry_template {
    bay_number             = 3
    interconnect_type_name = "Virtual Connect SE 40Gb F8 Module for Synergy"
  }

  interconnect_map_entry_template {
    bay_number             = 6
    interconnect_type_name = "Virtual Connect SE 40Gb F8 Module for Synergy"
  }

  uplink_set {
    name         = "core"
    network_uris = [oneview_ethernet_network.production.uri]

    logical_port_config {
      bay_num   = 3
      port_name = "Q1"
    }

    logical_port_config {
      bay_num   = 6
      port_name = "Q1"
    }
  }

  igmp_settings {
    igmp_snooping = true
  }
}
