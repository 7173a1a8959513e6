resource "oneview_datacenter" "hall" {
  name  = "Hall A"
  width = 12000
  depth = 8000
}

data "oneview_datacenter" "hall" {
  name = oneview_datacenter.hall.name
}
