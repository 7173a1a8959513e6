data "oneview_sas_logical_interconnect" "frame1" {
  name = "Frame1-LIG-SAS"
}

# What a JBOD for the servers of that frame can take its drives from.
output "drive_enclosure_uris" {
  value = data.oneview_sas_logical_interconnect.frame1.drive_enclosure_uris
}
