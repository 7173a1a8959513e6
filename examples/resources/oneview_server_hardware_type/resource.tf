resource "oneview_server_hardware_type" "compute" {
  discovered_name = "SY 480 Gen10 1"
  name            = "compute"
  description     = "Two 25 Gb ports, with a SAS mezzanine"
}
