resource "oneview_email_settings" "this" {
  sender_address  = "oneview@example.com"
  smtp_server     = "mail.example.com"
  smtp_port       = 587
  smtp_protocol   = "STARTTLS"
  alerts_disabled = false

  alert_filter {
    name       = "Critical alerts"
    query      = "status:critical"
    recipients = ["operations@example.com"]
  }
}
