# By name or URI.
terraform import oneview_volume_snapshot.before_upgrade before-upgrade
