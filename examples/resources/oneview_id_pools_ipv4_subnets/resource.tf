resource "oneview_id_pools_ipv4_subnets" "management" {
  name        = "management"
  network_id  = "10.20.0.0"
  subnet_mask = "255.255.255.0"
  gateway     = "10.20.0.1"
  domain      = "example.com"
  dns_servers = ["10.0.0.53", "10.0.0.54"]
}

resource "oneview_ethernet_network" "management" {
  name       = "management"
  vlan_id    = 20
  subnet_uri = oneview_id_pools_ipv4_subnets.management.uri
}
