resource "oneview_fc_network" "san_a" {
  name                      = "san-a"
  fabric_type               = "FabricAttach"
  auto_login_redistribution = true
  link_stability_time       = 30

  bandwidth {
    typical_bandwidth = 8000
    maximum_bandwidth = 16000
  }
}
