# By name or URI.
terraform import oneview_datacenter.hall "Hall A"
