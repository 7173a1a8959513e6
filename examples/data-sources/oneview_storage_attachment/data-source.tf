data "oneview_volume" "shared" {
  name = "shared-1"
}

resource "oneview_fc_network" "san_a" {
  name        = "san-a"
  fabric_type = "FabricAttach"
}

resource "oneview_server_profile" "db" {
  name          = "db-01"
  hardware_name = "Frame1, bay 1"

  connection_settings {
    connections {
      id            = 1
      function_type = "FibreChannel"
      network_uri   = oneview_fc_network.san_a.uri
    }
  }

  san_storage {
    host_os_type = "VMware (ESXi)"
  }

  volume_attachments {
    volume_uri = data.oneview_volume.shared.uri

    storage_paths {
      connection_id = 1
    }
  }
}

data "oneview_storage_attachment" "shared" {
  storage_volume_uri = data.oneview_volume.shared.uri
  owner_uri          = oneview_server_profile.db.uri
}

output "lun" {
  value = data.oneview_storage_attachment.shared.lun
}
