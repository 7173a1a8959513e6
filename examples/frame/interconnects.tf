resource "oneview_logical_interconnect_group" "ethernet" {
  name                 = "production-ethernet"
  interconnect_bay_set = 3
  redundancy_type      = "Redundant"

  dynamic "interconnect_map_entry_template" {
    for_each = [3, 6]
    iterator = bay

    content {
      bay_number             = bay.value
      interconnect_type_name = "Virtual Connect SE 40Gb F8 Module for Synergy"
    }
  }

  uplink_set {
    name         = "core"
    network_uris = [for network in oneview_ethernet_network.tenant : network.uri]

    logical_port_config {
      bay_num   = 3
      port_name = "Q1"
    }

    logical_port_config {
      bay_num   = 6
      port_name = "Q1"
    }
  }
}

resource "oneview_sas_logical_interconnect_group" "storage" {
  name                 = "production-sas"
  interconnect_bay_set = 1

  dynamic "interconnect_map_entry_template" {
    for_each = [1, 4]
    iterator = bay

    content {
      bay_number             = bay.value
      interconnect_type_name = "Synergy 12Gb SAS Connection Module"
    }
  }
}
