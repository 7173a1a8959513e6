terraform {
  required_providers {
    oneview = { source = "hewlettpackard/oneview", version = "~> 12.0" }
  }
}

resource "oneview_server_profile" "first" {
  name          = "web-01"
  hardware_name = "Frame1, bay 1"
  power_state   = "on"
}
