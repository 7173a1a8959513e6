data "oneview_drive_enclosure" "frame1" {
  name = "Frame1, storage 1"
}

# For example: "SasSsd 3840 GB" = [1, 2, 3]
output "free_bays" {
  value = {
    for drive in data.oneview_drive_enclosure.frame1.drives :
    "${drive.drive_technology} ${drive.size_gb} GB" => drive.bay_number... if drive.available
  }
}
