resource "oneview_enclosure_group" "production" {
  name               = "EG-production"
  ip_addressing_mode = "DHCP"

  dynamic "interconnect_bay_mappings" {
    for_each = { 1 = "LIG-SAS", 4 = "LIG-SAS", 3 = "LIG-Ethernet", 6 = "LIG-Ethernet" }

    content {
      interconnect_bay                = interconnect_bay_mappings.key
      logical_interconnect_group_name = interconnect_bay_mappings.value
    }
  }
}
