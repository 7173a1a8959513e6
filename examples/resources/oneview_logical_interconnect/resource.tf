# Adopts the one that the logical enclosure Frame1 has from the group
# LIG-Ethernet, and keeps it in line with that group.
resource "oneview_logical_interconnect" "frame1" {
  name         = "Frame1-LIG-Ethernet"
  follow_group = true
}

# This one has a setting of its own, and so is out of line.
resource "oneview_logical_interconnect" "frame2" {
  name = "Frame2-LIG-Ethernet"

  port_flap_settings {
    port_flap_threshold_per_interval = 5
  }
}
