data "oneview_storage_pool" "fast" {
  name = "Pool1"
}

resource "oneview_storage_volume_template" "boot" {
  name             = "boot"
  storage_pool_uri = data.oneview_storage_pool.fast.uri

  tp_size {
    default = 50 * pow(2, 30)
    maximum = 200 * pow(2, 30)
  }

  tp_provisioning_type {
    default     = "Thin"
    meta_locked = true
  }
}
