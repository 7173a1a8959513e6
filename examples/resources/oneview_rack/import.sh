# By name or URI.
terraform import oneview_rack.r1 R1
