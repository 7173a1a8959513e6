resource "oneview_appliance_network" "this" {
  ipv4_name_servers = ["198.51.100.53", "198.51.100.54"]
  search_domains    = ["example.com"]
}
