# terraform apply -invoke=action.oneview_server_power.stop
action "oneview_server_power" "stop" {
  config {
    server      = "Frame1, bay 1"
    power_state = "Off"
  }
}
