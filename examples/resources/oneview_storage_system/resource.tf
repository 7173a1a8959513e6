resource "oneview_storage_system" "primary" {
  hostname = "198.51.100.11"
  family   = "StoreServ"
  username = "3paradm"
  password = "change-me" # or password_wo, which stays out of state

  # With no such block, every pool of the domain is managed.
  managed_pool {
    name = "CPG-SSD"
  }
}

output "ssd_pool_uri" {
  value = oneview_storage_system.primary.pool_uris["CPG-SSD"]
}
