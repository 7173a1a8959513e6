# By name or URI.
terraform import oneview_fcoe_network.san_a fcoe-a
