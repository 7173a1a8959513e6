resource "oneview_ethernet_network" "production" {
  name    = "production"
  vlan_id = 100
}

resource "oneview_server_profile_template" "web" {
  name                 = "web"
  server_hardware_type = "SY 480 Gen10 1"
  enclosure_group      = "EG-Synergy"

  connection_settings {
    connections {
      id          = 1
      name        = "production"
      network_uri = oneview_ethernet_network.production.uri
    }
  }
}

# A blade that takes all of its settings from a template.
resource "oneview_server_profile" "web" {
  name              = "web-01"
  template          = oneview_server_profile_template.web.name
  hardware_name     = "Frame1, bay 1"
  power_state       = "on"
  public_connection = "production"
}

output "web_mac" {
  value = oneview_server_profile.web.public_mac
}

# A rack server with no template.
resource "oneview_server_profile" "backup" {
  name          = "backup-01"
  hardware_name = "192.0.2.11"

  # Terraform may shut the server down for a change that needs it off.
  power_off = "graceful"

  boot_mode {
    mode = "UEFIOptimized"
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

  management_processor {
    mp_settings {
      ilo_host_name {
        hostname = "backup-01-ilo"
      }
    }
  }

  timeouts {
    create = "2h"
  }
}
