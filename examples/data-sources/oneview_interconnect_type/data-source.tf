data "oneview_interconnect_type" "virtual_connect" {
  name = "Virtual Connect SE 40Gb F8 Module for Synergy"
}

output "uplink_ports" {
  value = [for port in data.oneview_interconnect_type.virtual_connect.port_info : port.port_name if port.uplink_capable]
}
