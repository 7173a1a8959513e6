# There is only one. A create adopts it too.
terraform import oneview_remote_syslog.this remote-syslog
