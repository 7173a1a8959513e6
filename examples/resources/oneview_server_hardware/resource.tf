variable "ilo_password" {
  type      = string
  sensitive = true
  default   = "for-the-simulator"
}

# A rack server, added by the address of its iLO.
resource "oneview_server_hardware" "backup" {
  hostname         = "192.0.2.50"
  username         = "Administrator"
  password         = var.ilo_password
  licensing_intent = "OneViewNoiLO"
}

# Its name may change, so refer to it by its URI.
resource "oneview_server_profile" "backup" {
  name          = "backup-01"
  hardware_name = oneview_server_hardware.backup.uri
}

# Three servers that are only monitored.
resource "oneview_server_hardware" "lab" {
  mp_hosts_and_ranges = ["192.0.2.61-192.0.2.63"]
  username            = "Administrator"
  password            = var.ilo_password
  configuration_state = "Monitored"
}

# A blade that the appliance has. A destroy leaves it.
resource "oneview_server_hardware" "in_repair" {
  name             = "Frame1, bay 4"
  maintenance_mode = true
  uid_state        = "On"
}
