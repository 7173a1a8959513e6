# Servers keep the WWNs of their adapters.
resource "oneview_id_pool" "wwns" {
  pool_type = "VWWN"
  enabled   = false
}
