terraform {
  required_providers {
    oneview = { source = "hewlettpackard/oneview", version = "~> 12.0" }
  }
}

variable "vlans" {
  description = "VLAN ID of each Ethernet network, by name."
  type        = map(number)
}

resource "oneview_ethernet_network" "this" {
  for_each = var.vlans

  name    = each.key
  vlan_id = each.value
}

output "uris" {
  description = "URI of each network, by name."
  value       = { for name, network in oneview_ethernet_network.this : name => network.uri }
}
