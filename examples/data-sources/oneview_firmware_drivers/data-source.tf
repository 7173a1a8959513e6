data "oneview_firmware_drivers" "spp" {
  name    = "Service Pack for Synergy"
  version = "SY-2025.05.01"
}

# For a profile's firmware_baseline_uri.
output "baseline_uri" {
  value = data.oneview_firmware_drivers.spp.uri
}
