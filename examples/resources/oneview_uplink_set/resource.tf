data "oneview_logical_interconnect" "frame1" {
  name = "Frame1-LIG-Ethernet"
}

resource "oneview_ethernet_network" "backup" {
  name    = "backup"
  vlan_id = 300
}

# It is not deleted while a server uses its networks. Give such a profile
# depends_on = [oneview_uplink_set.backup], so that a destroy removes the profile first.
resource "oneview_uplink_set" "backup" {
  name                     = "backup"
  logical_interconnect_uri = data.oneview_logical_interconnect.frame1.uri
  network_uris             = [oneview_ethernet_network.backup.uri]

  port_config_infos {
    bay_number    = 3
    port_number   = "Q2:1"
    desired_speed = "Speed10G"
  }
}
