terraform {
  required_providers {
    oneview = { source = "hewlettpackard/oneview", version = "~> 12.0" }
  }
}

variable "templates" {
  description = "Server profile templates, by name. Connections are numbered in order, so add new ones last."
  type = map(object({
    server_hardware_type = string
    enclosure_group      = string
    connections          = list(object({ name = string, network_uri = string }))
  }))
}

resource "oneview_server_profile_template" "this" {
  for_each = var.templates

  name                 = each.key
  server_hardware_type = each.value.server_hardware_type
  enclosure_group      = each.value.enclosure_group

  connection_settings {
    dynamic "connections" {
      for_each = each.value.connections

      content {
        id          = connections.key + 1
        name        = connections.value.name
        network_uri = connections.value.network_uri
      }
    }
  }

  local_storage {
    controller {
      device_slot = "Embedded"
      mode        = "Mixed"

      logical_drives {
        name                = "boot"
        raid_level          = "RAID1"
        num_physical_drives = 2
        bootable            = true
      }
    }
  }
}

output "uris" {
  description = "URI of each template, by name."
  value       = { for name, template in oneview_server_profile_template.this : name => template.uri }
}
