# By name or URI. State gets both ways of choosing drives, so either may be configured.
terraform import oneview_sas_logical_jbod.database db-01-data
