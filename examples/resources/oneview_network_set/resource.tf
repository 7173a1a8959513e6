resource "oneview_ethernet_network" "tenant" {
  for_each = { web = 110, app = 120, db = 130 }

  name    = each.key
  vlan_id = each.value
}

resource "oneview_network_set" "tenants" {
  name               = "tenants"
  network_uris       = [for network in oneview_ethernet_network.tenant : network.uri]
  native_network_uri = oneview_ethernet_network.tenant["web"].uri
}
