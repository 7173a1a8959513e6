resource "oneview_id_pools_ipv4_subnets" "management" {
  network_id  = "10.20.0.0"
  subnet_mask = "255.255.255.0"
  gateway     = "10.20.0.1"
}

data "oneview_id_pools_ipv4_subnets" "management" {
  network_id = oneview_id_pools_ipv4_subnets.management.network_id
}

output "management_ranges" {
  value = data.oneview_id_pools_ipv4_subnets.management.range_uris
}
