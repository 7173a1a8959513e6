resource "oneview_remote_syslog" "this" {
  enabled     = true
  destination = "198.51.100.14"
}
