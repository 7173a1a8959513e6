# terraform apply -invoke=action.oneview_device_operation.refresh
action "oneview_device_operation" "refresh" {
  config {
    device_type = "drive_enclosure"
    device      = "Frame1, storage 1"
    operation   = "refresh"
  }
}
