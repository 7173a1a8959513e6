# There is only one. A create adopts it too.
terraform import oneview_audit_log_forwarding.this settings
