resource "oneview_server_profile_template" "web" {
  name                 = "web"
  server_hardware_type = "SY 480 Gen10 1"
  enclosure_group      = "EG-Synergy"
}

# A name or a URI.
data "oneview_server_profile_template" "web" {
  name = oneview_server_profile_template.web.name
}

output "web_hardware_type" {
  value = data.oneview_server_profile_template.web.server_hardware_type
}
