# By name, ID or URI.
terraform import oneview_firmware_drivers.production "Production 2025.05"
