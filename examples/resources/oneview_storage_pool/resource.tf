resource "oneview_storage_system" "array" {
  hostname = "198.51.100.11"
  family   = "StoreServ"
  username = "3paradm"
  password = "change-me"

  managed_pool {
    name = "CPG-SSD"
  }
}

# A pool that the array has, and that is only discovered so far.
resource "oneview_storage_pool" "archive" {
  name               = "CPG-FC"
  storage_system_uri = oneview_storage_system.array.uri
  is_managed         = true
}
