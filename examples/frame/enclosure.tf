resource "oneview_enclosure_group" "production" {
  name               = "production"
  ip_addressing_mode = "IpPool"
  ip_range_uris      = [oneview_ipv4_range.management.uri]

  dynamic "interconnect_bay_mappings" {
    for_each = {
      1 = oneview_sas_logical_interconnect_group.storage.name
      4 = oneview_sas_logical_interconnect_group.storage.name
      3 = oneview_logical_interconnect_group.ethernet.name
      6 = oneview_logical_interconnect_group.ethernet.name
    }
    iterator = bay

    content {
      interconnect_bay                = bay.key
      logical_interconnect_group_name = bay.value
    }
  }
}

data "oneview_enclosure" "frame" {
  name = var.frame
}

resource "oneview_logical_enclosure" "production" {
  name                = "production"
  enclosure_uris      = [data.oneview_enclosure.frame.uri]
  enclosure_group_uri = oneview_enclosure_group.production.uri

  # An edit of any of the groups reaches the frame in the same apply.
  follow_group = true
  group_revision = join(" ", [
    oneview_enclosure_group.production.etag,
    oneview_logical_interconnect_group.ethernet.etag,
    oneview_sas_logical_interconnect_group.storage.etag,
  ])
}
