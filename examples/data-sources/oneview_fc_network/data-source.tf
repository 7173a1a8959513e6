resource "oneview_fc_network" "san_a" {
  name        = "san-a"
  fabric_type = "FabricAttach"
}

# A name or a URI.
data "oneview_fc_network" "san_a" {
  name = oneview_fc_network.san_a.name
}

output "san_a_uri" {
  value = data.oneview_fc_network.san_a.uri
}
