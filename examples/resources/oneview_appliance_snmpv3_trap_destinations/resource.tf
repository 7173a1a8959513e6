resource "oneview_appliance_snmpv3_user" "monitoring" {
  user_name                 = "monitoring"
  security_level            = "Authentication and privacy"
  authentication_protocol   = "SHA512"
  authentication_passphrase = "example-signing-phrase"
  privacy_protocol          = "AES-256"
  privacy_passphrase        = "example-privacy-phrase"
}

resource "oneview_appliance_snmpv3_trap_destinations" "monitoring" {
  destination_address = "traps.example.com"
  port                = 162
  user_id             = oneview_appliance_snmpv3_user.monitoring.user_id
}
