# terraform apply -invoke=action.oneview_one_time_boot.installer
action "oneview_one_time_boot" "installer" {
  config {
    server = "Frame1, bay 1"
    device = "Network"
  }
}
