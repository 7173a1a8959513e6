resource "oneview_appliance_snmp_v1_trap_destinations" "monitoring" {
  destination      = "traps.example.com"
  port             = 162
  community_string = "example-community"
}
