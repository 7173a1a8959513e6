resource "oneview_ethernet_network" "front" {
  name                  = "front"
  vlan_id               = 10
  ethernet_network_type = "Tagged"
  type                  = "ethernet-networkV4"
}

resource "oneview_logical_interconnect_group" "lig" {
  type                 = "logical-interconnect-groupV8"
  name                 = "lig"
  interconnect_bay_set = 3
  enclosure_indexes    = [1]
  redundancy_type      = "Redundant"

  interconnect_map_entry_template {
    enclosure_index        = 1
    bay_number             = 3
    interconnect_type_name = "Virtual Connect SE 40Gb F8 Module for Synergy"
  }
  interconnect_map_entry_template {
    enclosure_index        = 1
    bay_number             = 6
    interconnect_type_name = "Virtual Connect SE 40Gb F8 Module for Synergy"
  }

  igmp_settings {
    consistency_checking       = "ExactMatch"
    igmp_idle_timeout_interval = 300
    igmp_snooping              = true
  }

  uplink_set {
    name                  = "core"
    network_type          = "Ethernet"
    ethernet_network_type = "Tagged"
    mode                  = "Auto"
    lacp_timer            = "Short"
    network_uris          = [oneview_ethernet_network.front.uri]

    logical_port_config {
      enclosure_num = 1
      bay_num       = 3
      port_num      = 61
      desired_speed = "Auto"
    }
    # second
    logical_port_config {
      enclosure_num = 1
      bay_num       = 6
      port_num      = 61
      desired_speed = "Auto"
    }
    # end
  }
}

resource "oneview_enclosure_group" "eg" {
  name               = "eg"
  enclosure_count    = 1
  ip_addressing_mode = "External"

  interconnect_bay_mappings {
    interconnect_bay                = 3
    logical_interconnect_group_name = oneview_logical_interconnect_group.lig.name
  }
  interconnect_bay_mappings {
    interconnect_bay                = 6
    logical_interconnect_group_name = oneview_logical_interconnect_group.lig.name
  }
}

resource "oneview_logical_enclosure" "le" {
  name                = "le"
  enclosure_uris      = ["/rest/enclosures/SIMFRAME0004"]
  enclosure_group_uri = oneview_enclosure_group.eg.uri
  update_type         = "updateByGroup"
}
