# Add storage_system_uri where two systems have a pool of this name.
data "oneview_storage_pool" "fast" {
  name = "Pool1"
}

output "free_gib" {
  value = data.oneview_storage_pool.fast.free_capacity / pow(2, 30)
}
