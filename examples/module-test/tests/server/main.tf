terraform {
  required_providers {
    oneview = { source = "hewlettpackard/oneview", version = "~> 12.0" }
  }
}

variable "server" {
  type = string
}

data "oneview_server_hardware" "this" {
  name = var.server
}
