data "oneview_drive_enclosure" "frame1" {
  name = "Frame1, storage 1"
}

resource "oneview_sas_logical_jbod" "archive" {
  name                 = "archive"
  num_physical_drives  = 4
  drive_technology     = "SasHdd"
  drive_enclosure_uris = [data.oneview_drive_enclosure.frame1.uri]
}
