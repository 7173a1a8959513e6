resource "oneview_network_set" "tenants" {
  name = "tenants"
}

# A name or a URI.
data "oneview_network_set" "tenants" {
  name = oneview_network_set.tenants.name
}

output "tenant_networks" {
  value = data.oneview_network_set.tenants.network_uris
}
