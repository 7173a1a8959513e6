data "oneview_server_hardware" "blade" {
  name = "Frame1, bay 1"
}

resource "oneview_label" "blade" {
  resource_uri = data.oneview_server_hardware.blade.uri

  labels {
    name = "production"
  }
  labels {
    name = "row 7"
  }
}
