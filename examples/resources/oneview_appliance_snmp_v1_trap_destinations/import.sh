# By number, address or URI.
terraform import oneview_appliance_snmp_v1_trap_destinations.monitoring 1
