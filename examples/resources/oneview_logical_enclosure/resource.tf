data "oneview_enclosure" "frame4" {
  name = "Frame4"
}

data "oneview_enclosure_group" "synergy" {
  name = "EG-Synergy"
}

resource "oneview_logical_enclosure" "frame4" {
  name                = "LE-Frame4"
  enclosure_uris      = [data.oneview_enclosure.frame4.uri]
  enclosure_group_uri = data.oneview_enclosure_group.synergy.uri
  follow_group        = true
}
