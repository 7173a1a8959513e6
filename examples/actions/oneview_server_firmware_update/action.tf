# terraform apply -invoke=action.oneview_server_firmware_update.spare
action "oneview_server_firmware_update" "spare" {
  config {
    server                = "192.0.2.11"
    firmware_baseline_uri = "/rest/firmware-drivers/Synergy_Service_Pack_SY-2025_05_01"
    power_off             = "graceful"
  }
}
