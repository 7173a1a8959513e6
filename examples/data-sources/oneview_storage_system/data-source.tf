# A name, an address or a URI.
data "oneview_storage_system" "array" {
  name = "Array1"
}

output "managed_pools" {
  value = keys(data.oneview_storage_system.array.pool_uris)
}
