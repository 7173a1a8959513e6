output "dhcp_reservations" {
  value = { for name, profile in oneview_server_profile.web : name => profile.connection_macs["front"] }
}
