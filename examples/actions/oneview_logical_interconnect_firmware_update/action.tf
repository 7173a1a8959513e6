# terraform apply -invoke=action.oneview_logical_interconnect_firmware_update.frame1
action "oneview_logical_interconnect_firmware_update" "frame1" {
  config {
    logical_interconnect  = "Frame1-LIG-Ethernet"
    firmware_baseline_uri = "/rest/firmware-drivers/Synergy_Service_Pack_SY-2025_05_01"
  }
}
