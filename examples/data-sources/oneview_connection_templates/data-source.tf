data "oneview_connection_templates" "default" {
  name = "defaultConnectionTemplate"
}

output "default_maximum_bandwidth" {
  value = data.oneview_connection_templates.default.bandwidth[0].maximum_bandwidth
}
