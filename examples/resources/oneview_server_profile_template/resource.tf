resource "oneview_ethernet_network" "management" {
  name    = "management"
  vlan_id = 10
  purpose = "Management"
}

resource "oneview_server_profile_template" "hypervisor" {
  name                 = "hypervisor"
  server_hardware_type = "SY 480 Gen10 1"
  enclosure_group      = "EG-Synergy"

  connection_settings {
    connections {
      id          = 1
      name        = "management-a"
      port_id     = "Mezz 3:1-a"
      network_uri = oneview_ethernet_network.management.uri

      boot {
        priority           = "Primary"
        ethernet_boot_type = "PXE"
      }
    }

    connections {
      id          = 2
      name        = "management-b"
      port_id     = "Mezz 3:2-a"
      network_uri = oneview_ethernet_network.management.uri
    }
  }

  boot_mode {
    mode            = "UEFIOptimized"
    pxe_boot_policy = "Auto"
  }

  boot {
    boot_order = ["HardDisk"]
  }

  bios_option {
    overridden_settings {
      id    = "WorkloadProfile"
      value = "Virtualization-MaxPerformance"
    }
  }

  firmware {
    firmware_baseline_uri = "/rest/firmware-drivers/Synergy_Service_Pack_SY-2025_05_01"
    firmware_install_type = "FirmwareOnlyOfflineMode"
  }

  local_storage {
    # A profile may add disks of its own and still match the template.
    compliance_control = "CheckedMinimum"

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
