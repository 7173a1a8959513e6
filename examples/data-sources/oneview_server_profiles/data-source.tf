resource "oneview_server_profile_template" "web" {
  name                 = "web"
  server_hardware_type = "SY 480 Gen10 1"
  enclosure_group      = "EG-Synergy"
}

data "oneview_server_profiles" "out_of_line" {
  template            = oneview_server_profile_template.web.uri
  template_compliance = "NonCompliant"
}

output "profiles_out_of_line" {
  value = data.oneview_server_profiles.out_of_line.names
}
