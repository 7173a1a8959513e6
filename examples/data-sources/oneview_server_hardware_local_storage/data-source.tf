data "oneview_server_hardware_local_storage" "blade" {
  name = "Frame1, bay 1"
}

output "internal_drives" {
  value = [
    for drive in flatten(data.oneview_server_hardware_local_storage.blade.controllers[*].drives) :
    "${drive.location}: ${drive.drive_technology}, ${drive.size_gb} GB"
  ]
}
