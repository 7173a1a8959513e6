resource "oneview_appliance_ssh_access" "this" {
  allow_ssh_access = false
}
