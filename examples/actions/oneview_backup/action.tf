# terraform apply -invoke=action.oneview_backup.now
action "oneview_backup" "now" {}

# For an appliance that has no backup server.
action "oneview_backup" "local" {
  config {
    keep_local = true
  }
}
