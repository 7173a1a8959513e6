# By name or URI.
terraform import oneview_volume.database database
