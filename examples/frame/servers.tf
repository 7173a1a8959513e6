resource "oneview_network_set" "tenants" {
  name         = "tenants"
  network_uris = [for network in oneview_ethernet_network.tenant : network.uri]

  # A set in use takes only networks that have reached the frame. This also makes
  # the profiles come after the logical enclosure, and go before it.
  depends_on = [oneview_logical_enclosure.production]
}

resource "oneview_server_profile_template" "database" {
  name                 = "database"
  server_hardware_type = "SY 480 Gen10 1"
  enclosure_group      = oneview_enclosure_group.production.name

  connection_settings {
    connections {
      id          = 1
      name        = "tenants"
      network_uri = oneview_network_set.tenants.uri
    }
  }

  local_storage {
    sas_logical_jbod {
      id                 = 1
      name               = "data"
      device_slot        = "Mezz 1"
      num_physical_drive = 4
      drive_technology   = "SasSsd"
      drive_min_size_gb  = 3840
      drive_max_size_gb  = 3840
    }
  }
}

resource "oneview_server_profile" "database" {
  for_each = var.hosts

  name          = each.key
  template      = oneview_server_profile_template.database.name
  hardware_name = "${var.frame}, bay ${each.value.bay}"

  # An install starts its server.
  power_state = each.value.image_url == null ? "on" : null
}
