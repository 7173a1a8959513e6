# Adopts the one that the logical enclosure Frame1 has from the group
# LIG-Ethernet, and keeps it in line with that group.
resource "oneview_logical_interconnect" "frame1" {
  name         = "Frame1-LIG-Ethernet"
  follow_group = true
}

data "oneview_enclosure" "frame4" {
  name = "Frame4"
}

data "oneview_enclosure_group" "synergy" {
  name = "EG-Synergy"
}

resource "oneview_logical_enclosure" "lab" {
  name                = "Lab"
  enclosure_uris      = [data.oneview_enclosure.frame4.uri]
  enclosure_group_uri = data.oneview_enclosure_group.synergy.uri
}

# This one has a setting of its own, and so is out of line.
resource "oneview_logical_interconnect" "lab" {
  name = "${oneview_logical_enclosure.lab.name}-LIG-Ethernet"

  port_flap_settings {
    port_flap_threshold_per_interval = 5
  }
}
