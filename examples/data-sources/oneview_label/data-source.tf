data "oneview_server_hardware" "blade" {
  name = "Frame1, bay 1"
}

data "oneview_label" "blade" {
  resource_uri = data.oneview_server_hardware.blade.uri
}

output "blade_labels" {
  value = data.oneview_label.blade.labels[*].name
}
