# By name or URI.
terraform import oneview_fc_network.san_a san-a
