variable "array_password" {
  type      = string
  sensitive = true
}

resource "oneview_storage_system" "array" {
  hostname = "198.51.100.11"
  family   = "StoreServ"
  username = "3paradm"
  password = var.array_password

  managed_pool {
    name = "CPG-SSD"
  }
}

resource "oneview_storage_volume_template" "boot" {
  name             = "esx-boot"
  description      = "Boot volumes"
  storage_pool_uri = oneview_storage_system.array.pool_uris["CPG-SSD"]

  tp_size {
    default = 32 * pow(2, 30)
  }
}

resource "oneview_volume" "datastore" {
  name                 = "esx-datastore"
  storage_pool_uri     = oneview_storage_system.array.pool_uris["CPG-SSD"]
  provisioned_capacity = 500 * pow(2, 30)
  is_shareable         = true
}
