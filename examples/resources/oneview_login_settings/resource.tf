resource "oneview_login_settings" "this" {
  message                   = "For authorized use only."
  require_acknowledgment    = true
  enforce_complex_passwords = true
}
