resource "oneview_license" "advanced" {
  license_key = "AAAA BBBB CCCC DDDD \"EXAMPLE ORDER\"_EEEEE-FFFFF"
}
