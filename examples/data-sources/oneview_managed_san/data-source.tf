data "oneview_managed_san" "a" {
  name = "SAN-A"
}

resource "oneview_fc_network" "san_a" {
  name            = "san-a"
  fabric_type     = "FabricAttach"
  managed_san_uri = data.oneview_managed_san.a.uri
}
