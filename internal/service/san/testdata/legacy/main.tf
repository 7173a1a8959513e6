# Never managed: the legacy create only connects it.
resource "oneview_storage_system" "connected" {
  hostname = "198.51.100.11"
  family   = "StoreServ"
  username = "3paradm"
  password = "array-secret"
}

# Managed by a second apply, which added the blocks.
resource "oneview_storage_system" "managed" {
  hostname = "198.51.100.12"
  name     = "Array-198.51.100.12"
  uri      = "/rest/storage-systems/759cfabf-7814-4f02-9368-db7c6d950560"
  family   = "StoreServ"
  username = "3paradm"
  password = "array-secret"

  credentials {
    username = "3paradm"
    password = "array-secret"
  }
  storage_system_device_specific_attributes {
    managed_domain = "TestDomain"
  }
  managed_pool {
    name   = "CPG-Test"
    domain = "TestDomain"
  }
}

data "oneview_storage_pool" "first" {
  name = "Pool1"
}

resource "oneview_storage_volume_template" "gold" {
  name = "gold"

  tp_name {
    type     = "string"
    required = true
  }
  tp_size {
    type    = "integer"
    default = 2147483648
  }
  tp_storage_pool {
    type    = "string"
    default = data.oneview_storage_pool.first.uri
  }
}

resource "oneview_volume" "from_template" {
  template_name = "Thin-10GiB"

  properties {
    name              = "logs"
    description       = "Log files"
    provisioning_type = "Thin"
  }
}

# The array rounded its size up.
resource "oneview_volume" "from_pool" {
  properties {
    name              = "data"
    storage_pool      = data.oneview_storage_pool.first.uri
    size              = 1221225472
    provisioning_type = "Thin"
    is_deduplicated   = false
  }
}
