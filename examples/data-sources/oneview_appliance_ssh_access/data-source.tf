data "oneview_appliance_ssh_access" "this" {}

output "ssh_allowed" {
  value = data.oneview_appliance_ssh_access.this.allow_ssh_access
}
