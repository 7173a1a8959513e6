data "oneview_version" "this" {}

output "newest_api_version" {
  value = data.oneview_version.this.current_version
}
