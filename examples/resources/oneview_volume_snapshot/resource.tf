resource "oneview_volume" "database" {
  name          = "database"
  template_name = "Thin-10GiB"
}

resource "oneview_volume_snapshot" "before_upgrade" {
  name       = "before-upgrade"
  volume_uri = oneview_volume.database.uri
}

resource "oneview_volume" "staging" {
  name         = "staging"
  snapshot_uri = oneview_volume_snapshot.before_upgrade.uri
}
