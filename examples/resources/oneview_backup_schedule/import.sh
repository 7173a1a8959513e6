# There is only one. A create adopts it too.
terraform import oneview_backup_schedule.this config
