resource "oneview_rack" "r1" {
  name = "R1"
}

data "oneview_rack" "r1" {
  name = oneview_rack.r1.name
}
