data "oneview_server_hardware" "blade" {
  name = "Frame1, bay 1"
}

data "oneview_rest" "blade" {
  path = data.oneview_server_hardware.blade.uri
}

output "blade_ilo" {
  value = jsondecode(data.oneview_rest.blade.json).mpHostInfo
}

data "oneview_rest" "stopped" {
  path      = "/rest/server-hardware"
  query     = { filter = "powerState='Off'" }
  all_pages = true
}

output "stopped_servers" {
  value = jsondecode(data.oneview_rest.stopped.json).members[*].name
}
