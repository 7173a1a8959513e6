data "oneview_repository" "internal" {
  name = "Internal"
}

output "free_gib" {
  value = floor(data.oneview_repository.internal.available_space_kib / 1024 / 1024)
}
