resource "oneview_server_profile" "media_01" {
  name          = "media-01"
  hardware_name = "Frame1, bay 2"

  # Without this block, the JBOD would stay attached.
  local_storage {}
}

resource "oneview_server_profile" "media_02" {
  name          = "media-02"
  hardware_name = "Frame1, bay 3"

  local_storage {
    sas_logical_jbod {
      id                   = 1
      device_slot          = "Mezz 1"
      sas_logical_jbod_uri = oneview_sas_logical_jbod.archive.uri
    }
  }

  # Detach first.
  depends_on = [oneview_server_profile.media_01]
}
