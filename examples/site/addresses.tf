resource "oneview_id_pools_ipv4_subnets" "management" {
  network_id  = "10.20.0.0"
  subnet_mask = "255.255.255.0"
  gateway     = "10.20.0.1"
}

resource "oneview_ipv4_range" "ilos" {
  name       = "iLOs"
  subnet_uri = oneview_id_pools_ipv4_subnets.management.uri

  start_stop_fragments {
    start_address = "10.20.0.100"
    end_address   = "10.20.0.199"
  }
}

# Two appliances on one network must not hand out the same addresses.
resource "oneview_id_range" "macs" {
  start_address = "12:22:33:44:00:00"
  end_address   = "12:22:33:44:FF:FF"
}
