# By name, ID or URI. The next apply sends the passphrases, which cannot be read.
terraform import oneview_appliance_snmpv3_user.monitoring monitoring
