data "oneview_storage_pool" "fast" {
  name = "Pool1"
}

# From the root template of the pool's array.
resource "oneview_volume" "database" {
  name                 = "database"
  storage_pool_uri     = data.oneview_storage_pool.fast.uri
  provisioned_capacity = 500 * pow(2, 30)

  # A destroy leaves the data on the array.
  keep_on_array = true
}

# From a template, which gives the pool and the size.
resource "oneview_volume" "scratch" {
  name          = "scratch"
  template_name = "Thin-10GiB"

  properties {
    is_deduplicated = true
  }
}
