data "oneview_storage_system" "array" {
  name = "Array1"
}

resource "oneview_storage_pool" "spare" {
  name               = "Pool2"
  storage_system_uri = data.oneview_storage_system.array.uri
  is_managed         = true
}
