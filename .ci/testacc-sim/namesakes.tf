# Beside the demo, others have objects with the names and addresses that the tests use.

resource "oneview_ethernet_network" "namesake" {
  for_each = { subject = 10, front = 100, tfacc-lab = 200 }

  name    = each.key
  vlan_id = each.value
}

resource "oneview_scope" "namesake" {
  name = "subject"
}

resource "oneview_server_hardware" "namesake" {
  hostname = "192.0.2.50"
  username = "them"
  password = "their-password"
}

resource "oneview_server_profile" "namesake" {
  name          = "subject"
  hardware_name = "192.0.2.11"
  power_state   = "on"
}

resource "oneview_storage_system" "namesake" {
  hostname = "198.51.100.11"
  family   = "StoreServ"
  username = "them"
  password = "their-password"
}

data "oneview_server_certificate" "namesake" {
  remote_ip = "vcenter.example.com"
}

resource "oneview_server_certificate" "namesake" {
  certificate_details {
    alias_name  = "vcenter"
    base64_data = data.oneview_server_certificate.namesake.certificate_details[0].base64_data
  }
}

resource "oneview_hypervisor_manager" "namesake" {
  name     = "vcenter.example.com"
  username = "them"
  password = "their-password"

  depends_on = [oneview_server_certificate.namesake]
}

variable "discover" {
  description = "The simulator shows the blades of its last frame once that has been in a logical enclosure."
  default     = false
}

data "oneview_enclosure" "last" {
  name = "Frame17"
}

data "oneview_enclosure_group" "last" {
  name = "EG-Synergy"
}

resource "oneview_logical_enclosure" "last" {
  count = var.discover ? 1 : 0

  name                = "discover"
  enclosure_uris      = [data.oneview_enclosure.last.uri]
  enclosure_group_uri = data.oneview_enclosure_group.last.uri
}
