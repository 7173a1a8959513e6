resource "oneview_server_hardware" "rack" {
  hostname            = "192.0.2.50"
  username            = "admin"
  password            = "first-secret"
  configuration_state = "Managed"
  licensing_intent    = "OneView"
  one_time_boot       = "Network"
  maintenance_mode    = "true"
  uid_state           = "On"

  server_power_state {
    power_state   = "On"
    power_control = "MomentaryPress"
  }
}

resource "oneview_server_hardware" "ranged" {
  hostname            = "192.0.2.60"
  mp_hosts_and_ranges = ["192.0.2.61-192.0.2.62"]
  username            = "admin"
  password            = "first-secret"
  force               = true
  configuration_state = "Monitored"
  licensing_intent    = "OneViewStandard"
}

resource "oneview_server_hardware" "imported" {
}

resource "oneview_enclosure" "imported" {
  name                = "Frame1"
  licensing_intent    = "NotApplicable"
  enclosure_group_uri = "/rest/enclosure-groups/5a84f075-c81c-5918-85c9-b36cd201c42d"
}

resource "oneview_rack_manager" "imported" {
}
