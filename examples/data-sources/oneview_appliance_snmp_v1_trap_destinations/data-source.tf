resource "oneview_appliance_snmp_v1_trap_destinations" "monitoring" {
  destination      = "traps.example.com"
  port             = 162
  community_string = "example-community"
}

data "oneview_appliance_snmp_v1_trap_destinations" "monitoring" {
  destination_id = oneview_appliance_snmp_v1_trap_destinations.monitoring.destination_id
}

output "trap_port" {
  value = data.oneview_appliance_snmp_v1_trap_destinations.monitoring.port
}
