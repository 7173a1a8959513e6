data "oneview_firmware_drivers" "spp" {
  name    = "Service Pack for Synergy"
  version = "SY-2025.05.01"
}

data "oneview_firmware_drivers" "ilo" {
  name    = "Online ROM Flash Component for iLO 6"
  version = "1.70"
}

resource "oneview_firmware_drivers" "production" {
  custom_baseline_name = "Production 2025.05"
  baseline_uri         = data.oneview_firmware_drivers.spp.uri
  hotfix_uris          = [data.oneview_firmware_drivers.ilo.uri]
}
