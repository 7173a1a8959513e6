data "oneview_drive_enclosure" "frame1" {
  name = "Frame1, storage 1"
}

resource "oneview_sas_logical_jbod" "logs" {
  name                 = "db-01-logs"
  num_physical_drives  = 2
  drive_technology     = "SasSsd"
  drive_enclosure_uris = [data.oneview_drive_enclosure.frame1.uri]
}

# A name or a URI.
data "oneview_sas_logical_jbod" "logs" {
  name = oneview_sas_logical_jbod.logs.uri
}

output "log_drive_serial_numbers" {
  value = data.oneview_sas_logical_jbod.logs.drives[*].serial_number
}
