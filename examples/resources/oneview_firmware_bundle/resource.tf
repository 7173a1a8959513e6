resource "oneview_firmware_bundle" "spp" {
  source = "${path.module}/files/SY-2025.11.01.iso"
}

resource "oneview_firmware_bundle" "hotfix" {
  source          = "${path.module}/files/cp071234.fwpkg"
  sha256          = filesha256("${path.module}/files/cp071234.fwpkg")
  signature_files = ["${path.module}/files/cp071234.compsig"]
}

resource "oneview_firmware_drivers" "production" {
  custom_baseline_name = "Production 2025.11"
  baseline_uri         = oneview_firmware_bundle.spp.uri
  hotfix_uris          = [oneview_firmware_bundle.hotfix.uri]
}
