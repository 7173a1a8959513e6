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
  }
}
