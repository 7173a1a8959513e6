# A name or a URI.
data "oneview_volume" "shared" {
  name = "shared-1"
}

output "shared_bytes" {
  value = data.oneview_volume.shared.provisioned_capacity
}
