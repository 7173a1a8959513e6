variable "controller_password" {
  type      = string
  sensitive = true
  default   = "for-the-simulator"
}

resource "oneview_rack_manager" "superdome" {
  hostname = "192.0.2.90"
  username = "administrator"
  password = var.controller_password
}
