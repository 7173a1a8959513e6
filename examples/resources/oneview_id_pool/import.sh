# By type or URI.
terraform import oneview_id_pool.wwns VWWN
