# By name, by URI, or by the last part of the URI.
terraform import oneview_logical_interconnect.frame1 Frame1-LIG-Ethernet
