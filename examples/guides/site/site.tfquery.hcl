list "oneview_certificate_authority" "all" {
  provider = oneview
}

list "oneview_directory" "all" {
  provider = oneview
}

list "oneview_directory_group" "all" {
  provider = oneview
}

list "oneview_login_settings" "all" {
  provider = oneview
}

list "oneview_appliance_network" "all" {
  provider = oneview
}

list "oneview_appliance_time_and_locale" "all" {
  provider = oneview
}

list "oneview_license" "all" {
  provider = oneview
}

list "oneview_email_settings" "all" {
  provider = oneview
}

list "oneview_remote_syslog" "all" {
  provider = oneview
}

list "oneview_audit_log_forwarding" "all" {
  provider = oneview
}

list "oneview_appliance_proxy" "all" {
  provider = oneview
}

list "oneview_backup_schedule" "all" {
  provider = oneview
}

list "oneview_id_pools_ipv4_subnets" "all" {
  provider = oneview
}

list "oneview_ipv4_range" "all" {
  provider = oneview
}

list "oneview_id_range" "all" {
  provider = oneview
}
