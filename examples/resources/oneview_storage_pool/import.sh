# By name or, where two systems have a pool of that name, by URI.
terraform import oneview_storage_pool.archive CPG-FC
