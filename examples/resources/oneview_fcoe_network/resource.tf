resource "oneview_fcoe_network" "san_a" {
  name   = "fcoe-a"
  vlanid = 1001
}
