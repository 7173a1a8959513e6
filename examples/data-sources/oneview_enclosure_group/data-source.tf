data "oneview_enclosure_group" "synergy" {
  name = "EG-Synergy"
}

output "enclosure_group_uri" {
  value = data.oneview_enclosure_group.synergy.uri
}
