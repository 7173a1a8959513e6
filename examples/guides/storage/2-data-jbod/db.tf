resource "oneview_server_profile" "db" {
  name          = "db-01"
  hardware_name = "Frame1, bay 1"

  local_storage {
    controller {
      device_slot = "Embedded"
      mode        = "Mixed"
      initialize  = true

      logical_drives {
        name                = "boot"
        raid_level          = "RAID1"
        num_physical_drives = 2
        bootable            = true
      }
    }

    sas_logical_jbod {
      id                 = 1
      name               = "db-01-data"
      device_slot        = "Mezz 1"
      num_physical_drive = 4
      drive_technology   = "SasSsd"
      drive_min_size_gb  = 3840
      drive_max_size_gb  = 3840
    }

    controller {
      device_slot = "Mezz 1"
      mode        = "Mixed"

      logical_drives {
        sas_logical_jbod_id = 1
        raid_level          = "RAID10"
      }
    }
  }
}
