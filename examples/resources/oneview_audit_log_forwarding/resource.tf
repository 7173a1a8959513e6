resource "oneview_audit_log_forwarding" "this" {
  enabled = true

  destination {
    host = "siem.example.com"
  }
}
