data "oneview_server_hardware" "blade" {
  name = "Frame1, bay 1"
}

output "blade" {
  value = {
    model         = data.oneview_server_hardware.blade.model
    serial_number = data.oneview_server_hardware.blade.serial_number
    ilo_address   = data.oneview_server_hardware.blade.mp_ip_address
  }
}
