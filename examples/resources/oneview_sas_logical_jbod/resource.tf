data "oneview_drive_enclosure" "frame1" {
  name = "Frame1, storage 1"
}

# OneView chooses the drives.
resource "oneview_sas_logical_jbod" "database" {
  name                 = "db-01-data"
  description          = "Tablespaces"
  num_physical_drives  = 4
  drive_technology     = "SasSsd"
  min_size_gb          = 3840
  max_size_gb          = 3840
  drive_enclosure_uris = [data.oneview_drive_enclosure.frame1.uri]
}

# The drives in given bays. Select by bay number, not by "available": that turns
# false once the JBOD exists, and the next plan would ask for other drives.
resource "oneview_sas_logical_jbod" "archive" {
  name       = "db-01-archive"
  erase_data = true

  drive_bay_uris = [
    for bay in data.oneview_drive_enclosure.frame1.drive_bays :
    bay.uri if contains([29, 30], bay.bay_number)
  ]
}
