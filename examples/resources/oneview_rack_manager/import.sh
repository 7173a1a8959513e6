# By name, serial number or URI.
terraform import oneview_rack_manager.superdome Superdome1
