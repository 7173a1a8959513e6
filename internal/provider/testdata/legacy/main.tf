terraform {
  required_providers {
    oneview = { source = "hewlettpackard/oneview" }
  }
}

resource "oneview_scope" "team" {
  name = "team"
  type = "ScopeV3"
}

resource "oneview_ethernet_network" "front" {
  name                  = "front"
  type                  = "ethernet-networkV4"
  ethernet_network_type = "Tagged"
  vlan_id               = 40
}

resource "oneview_server_profile_template" "web" {
  name                 = "web"
  type                 = "ServerProfileTemplateV8"
  server_hardware_type = "SY 480 Gen10 1"
  enclosure_group      = "EG-Synergy"

  connection_settings {
    manage_connections = true

    connections {
      id             = 1
      name           = "front"
      function_type  = "Ethernet"
      network_uri    = oneview_ethernet_network.front.uri
      port_id        = "Mezz 3:1-a"
      requested_mbps = "2500"
    }
  }

  local_storage {
    controller {
      device_slot = "Embedded"
      mode        = "Mixed"
      initialize  = true

      logical_drives {
        name                = "system"
        raid_level          = "RAID1"
        num_physical_drives = 2
        bootable            = true
      }
    }
  }
}

resource "oneview_server_profile" "web" {
  name          = "web-1"
  type          = "ServerProfileV12"
  template      = oneview_server_profile_template.web.name
  hardware_name = "Frame1, bay 1"
  power_state   = "on"
  force_flags   = ["none"]
}

resource "oneview_server_profile" "db" {
  name                 = "db-1"
  type                 = "ServerProfileV12"
  hardware_name        = "Frame1, bay 2"
  server_hardware_type = "SY 480 Gen10 1"
  enclosure_group      = "EG-Synergy"
  power_state          = "off"
  force_flags          = ["none"]

  operation_type {
    name = "reapply_local_storage"
  }

  connection_settings {
    connections {
      id            = 1
      name          = "left"
      function_type = "Ethernet"
      network_uri   = oneview_ethernet_network.front.uri
      port_id       = "Auto"
    }

    # second
    connections {
      id            = 2
      name          = "right"
      function_type = "Ethernet"
      network_uri   = oneview_ethernet_network.front.uri
      port_id       = "Mezz 3:2-a"
    }
    # end
  }

  local_storage {
    controller {
      device_slot = "Embedded"
      mode        = "Mixed"
      initialize  = true

      logical_drives {
        name                = "system"
        raid_level          = "RAID1"
        num_physical_drives = 2
        bootable            = true
      }
    }

    sas_logical_jbod {
      id                 = 1
      name               = "tables"
      device_slot        = "Mezz 1"
      num_physical_drive = 2
      drive_min_size_gb  = 3840
      drive_max_size_gb  = 3840
      drive_technology   = "SasSsd"
    }
  }

  management_processor {
    manage_mp = true

    mp_settings {
      local_accounts {
        user_name    = "dba"
        display_name = "DBA"
        password     = "example-only-1"
        login_priv   = true
      }
    }
  }
}
