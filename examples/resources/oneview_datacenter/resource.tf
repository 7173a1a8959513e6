resource "oneview_rack" "r1" {
  name = "R1"
}

resource "oneview_datacenter" "hall" {
  name                   = "Hall A"
  width                  = 12000
  depth                  = 8000
  currency               = "EUR"
  cost_per_kilowatt_hour = 0.21

  rack {
    rack_uri = oneview_rack.r1.uri
    x        = 1200
    y        = 600
  }
}
