# By network address, name, id or URI.
terraform import oneview_id_pools_ipv4_subnets.management 10.20.0.0
