data "oneview_server_firmware" "blade" {
  server                = "Frame1, bay 1"
  firmware_baseline_uri = "/rest/firmware-drivers/Synergy_Service_Pack_SY-2025_05_01"
}

output "outdated" {
  value = [for update in data.oneview_server_firmware.blade.updates : update.name]
}
