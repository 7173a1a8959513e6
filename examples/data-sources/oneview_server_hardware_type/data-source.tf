data "oneview_server_hardware_type" "sy480" {
  name = "SY 480 Gen10 1"
}

output "sy480_storage" {
  value = data.oneview_server_hardware_type.sy480.storage_capability
}
