resource "oneview_server_profile" "web" {
  name          = "web-01"
  hardware_name = "Frame1, bay 1"
}

resource "oneview_label" "web" {
  resource_uri = oneview_server_profile.web.uri

  labels {
    name = "production"
  }
  labels {
    name = "row 7"
  }
}
