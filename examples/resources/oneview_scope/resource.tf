data "oneview_server_hardware" "blade" {
  name = "Frame1, bay 1"
}

# The scope lists members that Terraform does not create.
resource "oneview_scope" "research" {
  name                = "research"
  description         = "What the research team may manage"
  added_resource_uris = [data.oneview_server_hardware.blade.uri]
}

# An object that Terraform creates can name its scopes itself.
resource "oneview_ethernet_network" "lab" {
  name               = "lab"
  vlan_id            = 400
  initial_scope_uris = [oneview_scope.research.uri]
}
