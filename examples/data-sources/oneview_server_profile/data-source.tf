resource "oneview_server_profile" "web" {
  name          = "web-01"
  hardware_name = "Frame1, bay 1"
}

# A name or a URI.
data "oneview_server_profile" "web" {
  name = oneview_server_profile.web.name
}

output "web_ilo_address" {
  value = data.oneview_server_profile.web.ilo_ip
}
