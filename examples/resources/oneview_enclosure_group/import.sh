# By name or URI.
terraform import oneview_enclosure_group.production EG-production
