data "oneview_rack_manager" "superdome" {
  name = "Superdome1"
}

output "serial_number" {
  value = data.oneview_rack_manager.superdome.serial_number
}
