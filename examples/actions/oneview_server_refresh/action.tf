# terraform apply -invoke=action.oneview_server_refresh.blade
action "oneview_server_refresh" "blade" {
  config {
    server = "Frame1, bay 1"
  }
}
