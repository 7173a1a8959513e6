# By address, ID or URI.
terraform import oneview_appliance_snmpv3_trap_destinations.monitoring traps.example.com
