resource "oneview_server_profile" "media_01" {
  name          = "media-01"
  hardware_name = "Frame1, bay 2"

  local_storage {
    sas_logical_jbod {
      id                   = 1
      device_slot          = "Mezz 1"
      sas_logical_jbod_uri = oneview_sas_logical_jbod.archive.uri
    }
  }
}
