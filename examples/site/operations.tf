resource "oneview_appliance_network" "this" {
  ipv4_name_servers = ["198.51.100.53", "198.51.100.54"]
  search_domains    = ["example.com"]
}

resource "oneview_appliance_time_and_locale" "this" {
  locale      = "en_US.UTF-8"
  timezone    = "UTC"
  ntp_servers = ["ntp1.example.com", "ntp2.example.com"]

  depends_on = [oneview_appliance_network.this]
}

resource "oneview_license" "advanced" {
  license_key_wo         = var.secrets.license_key
  license_key_wo_version = 1
}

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

  depends_on = [oneview_appliance_network.this]
}

resource "oneview_remote_syslog" "this" {
  enabled     = true
  destination = "198.51.100.14"
}

resource "oneview_audit_log_forwarding" "this" {
  enabled = true

  destination {
    host = "siem.example.com"
  }

  depends_on = [oneview_appliance_network.this]
}

resource "oneview_appliance_proxy" "this" {
  server = "proxy.example.com"
  port   = 3128

  depends_on = [oneview_appliance_network.this]
}

resource "oneview_backup_schedule" "this" {
  enabled   = true
  protocol  = "SFTP"
  server    = "backup.example.com"
  directory = "oneview"
  host_key  = "ssh-rsa AAAAB3NzaC1yc2EAAAADAQABAAABAQexample"

  username            = "oneview"
  password_wo         = var.secrets.backup
  password_wo_version = 1

  interval = "WEEKLY"
  days     = ["MO", "TH"]
  time     = "02:30"

  depends_on = [oneview_appliance_network.this]
}
