terraform {
  required_providers {
    oneview = { source = "hewlettpackard/oneview", version = "~> 12.0" }
  }
}

variable "template" {
  description = "Name or URI of the server profile template."
  type        = string
}

variable "profiles" {
  description = "The profiles. One without a server is given a free one that fits the template."
  type = list(object({
    name        = string
    server      = optional(string)
    power_state = optional(string, "on")
  }))
}

resource "oneview_server_profile" "this" {
  # By name, so that taking one out of the list leaves the others alone.
  for_each = { for profile in var.profiles : profile.name => profile }

  name          = each.key
  template      = var.template
  hardware_name = each.value.server
  auto_assign   = each.value.server == null
  power_state   = each.value.power_state
}

output "servers" {
  description = "Server, iLO address and MAC addresses of each profile, by name."
  value = {
    for name, profile in oneview_server_profile.this :
    name => { server = profile.hardware_name, ilo = profile.ilo_ip, macs = profile.connection_macs }
  }
}
