# By first address or URI.
terraform import oneview_id_range.macs 12:22:33:44:00:00
