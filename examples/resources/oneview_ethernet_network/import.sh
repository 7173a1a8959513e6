# By name or URI.
terraform import oneview_ethernet_network.production production
