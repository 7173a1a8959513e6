resource "oneview_server_install" "database" {
  for_each = { for name, host in var.hosts : name => host if host.image_url != null }

  server        = oneview_server_profile.database[each.key].name
  image_url     = each.value.image_url
  ready_address = each.value.ready_address
}
