data "oneview_server_hardware_list" "free" {
  server_hardware_type = "SY 480 Gen10 1"
  enclosure_group      = "EG-Synergy"
  status               = "OK"
  has_profile          = false
}

output "ilo_addresses_of_free_blades" {
  value = { for server in data.oneview_server_hardware_list.free.members : server.name => server.mp_ip_address }
}
