# By name, serial number, address or URI.
terraform import oneview_enclosure.frame Frame1
