# By name, serial number, iLO address or URI.
terraform import oneview_server_hardware.backup 192.0.2.50
