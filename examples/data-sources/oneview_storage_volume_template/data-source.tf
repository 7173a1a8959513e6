# A name or a URI.
data "oneview_storage_volume_template" "thin" {
  name = "Thin-10GiB"
}

output "default_bytes" {
  value = one(data.oneview_storage_volume_template.thin.tp_size).default
}
