# terraform apply -invoke=action.oneview_server_profile_update_from_template.web
action "oneview_server_profile_update_from_template" "web" {
  config {
    server_profile = "web"
    power_off      = "graceful"
  }
}
