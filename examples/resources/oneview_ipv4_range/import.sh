# By name, id or URI.
terraform import oneview_ipv4_range.ilos iLOs
