# This profile could be in another module. It must not declare local_storage.
resource "oneview_server_profile" "search" {
  name          = "search-01"
  hardware_name = "Frame2, bay 1"
}

resource "oneview_server_profile_local_storage" "search" {
  server_profile_uri = oneview_server_profile.search.uri

  sas_logical_jbod {
    id                 = 1
    name               = "search-01-index"
    device_slot        = "Mezz 1"
    num_physical_drive = 2
    drive_technology   = "SasSsd"
    drive_min_size_gb  = 1920
    drive_max_size_gb  = 1920
  }
}
