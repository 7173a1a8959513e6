# By address, name or URI.
terraform import oneview_storage_system.primary 198.51.100.11
