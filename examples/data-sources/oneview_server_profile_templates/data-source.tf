data "oneview_server_profile_templates" "web" {
  name_regex           = "^web-"
  server_hardware_type = "SY 480 Gen10 1"
}

output "web_template_uris" {
  value = zipmap(data.oneview_server_profile_templates.web.names, data.oneview_server_profile_templates.web.uris)
}
