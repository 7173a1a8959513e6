# By name or URI.
terraform import oneview_sas_logical_interconnect_group.storage LIG-SAS-redundant
