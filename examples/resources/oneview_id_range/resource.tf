resource "oneview_id_range" "macs" {
  start_address = "12:22:33:44:00:00"
  end_address   = "12:22:33:44:FF:FF"
}

resource "oneview_id_range" "serial_numbers" {
  start_address = "VCU0000000"
  end_address   = "VCU0000ZZZ"
}
