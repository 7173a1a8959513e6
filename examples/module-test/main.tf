terraform {
  required_providers {
    oneview = { source = "hewlettpackard/oneview", version = "~> 12.0" }
  }
}

variable "name" {
  type = string
}

variable "server" {
  type = string
}

variable "description" {
  type    = string
  default = "Managed by Terraform"
}

variable "vlan_id" {
  type = number

  validation {
    condition     = var.vlan_id != 1
    error_message = "VLAN 1 is kept for the switches."
  }
}

resource "oneview_ethernet_network" "this" {
  name    = "${var.name}-data"
  vlan_id = var.vlan_id
}

resource "oneview_server_profile" "this" {
  name          = var.name
  description   = var.description
  hardware_name = var.server
  power_state   = "on"

  connection_settings {
    connections {
      id          = 1
      name        = "data"
      network_uri = oneview_ethernet_network.this.uri
    }
  }
}

output "mac" {
  value = oneview_server_profile.this.connection_macs["data"]
}
