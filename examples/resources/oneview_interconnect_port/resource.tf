resource "oneview_interconnect_port" "spare" {
  interconnect = "Frame1, interconnect 3"
  port_name    = "Q4"
  enabled      = false
}
