resource "oneview_san_manager" "fabric_a" {
  provider_display_name = "Brocade FOS Switch"
  hostname              = "198.51.100.21"
  username              = "admin"
  password              = "change-me" # or password_wo, which stays out of state
}

resource "oneview_san_manager" "fabric_b" {
  provider_display_name = "Cisco"
  hostname              = "198.51.100.22"
  snmp_username         = "oneview"
  snmp_auth_level       = "AUTHNOPRIV"
  snmp_auth_protocol    = "SHA"
  snmp_auth_password    = "change-me"
}
