resource "oneview_storage_system" "primary" {
  hostname = "198.51.100.11"
  family   = "StoreServ"
  username = "3paradm"
  password = "change-me" # or password_wo, which stays out of state

  # The pool also tells which domain to manage. With managed_domain and
  # no such block, every pool of that domain is managed.
  managed_pool {
    name = "CPG-SSD"
  }
}

output "ssd_pool_uri" {
  value = oneview_storage_system.primary.pool_uris["CPG-SSD"]
}
