# By name or URI.
terraform import oneview_storage_volume_template.boot boot
