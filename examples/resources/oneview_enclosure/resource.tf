variable "oa_password" {
  type      = string
  sensitive = true
  default   = "for-the-simulator"
}

# A c7000, added by the address of its Onboard Administrator. With no
# enclosure_group_uri, it is only monitored.
resource "oneview_enclosure" "c7000" {
  name      = "Row2-c7000"
  host_name = "192.0.2.80"
  user_name = "Administrator"
  password  = var.oa_password
}

# A Synergy frame that the appliance has, with its locator light on. A destroy leaves it.
resource "oneview_enclosure" "frame" {
  name  = "Frame1"
  op    = "replace"
  path  = "/uidState"
  value = "On"
}
