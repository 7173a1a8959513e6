resource "oneview_backup_schedule" "this" {
  enabled   = true
  protocol  = "SFTP"
  server    = "backup.example.com"
  directory = "oneview"
  host_key  = "ssh-rsa AAAAB3NzaC1yc2EAAAADAQABAAABAQexample"
  username  = "oneview"
  password  = "example-backup-password"

  interval = "WEEKLY"
  days     = ["MO", "TH"]
  time     = "02:30"
}
