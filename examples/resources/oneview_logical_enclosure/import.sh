# By name or URI.
terraform import oneview_logical_enclosure.frame4 LE-Frame4
