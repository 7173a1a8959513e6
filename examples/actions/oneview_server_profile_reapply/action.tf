# terraform apply -invoke=action.oneview_server_profile_reapply.web
action "oneview_server_profile_reapply" "web" {
  config {
    server_profile = "web"
    sections       = ["bios_option", "management_processor"]
  }
}
