data "oneview_enclosure" "frame" {
  name = "Frame1"
}

resource "oneview_rack" "r1" {
  name     = "R1"
  u_height = 42

  mount {
    device_uri = data.oneview_enclosure.frame.uri
    top_u_slot = 20
    u_height   = 10
  }
}
