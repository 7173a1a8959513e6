resource "oneview_fcoe_network" "san_a" {
  name   = "fcoe-a"
  vlanid = 1001
}

# A name or a URI.
data "oneview_fcoe_network" "san_a" {
  name = oneview_fcoe_network.san_a.name
}

output "san_a_vlan" {
  value = data.oneview_fcoe_network.san_a.vlan_id
}
