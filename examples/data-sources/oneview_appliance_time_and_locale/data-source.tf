data "oneview_appliance_time_and_locale" "this" {}

output "ntp_servers" {
  value = data.oneview_appliance_time_and_locale.this.ntp_servers
}
