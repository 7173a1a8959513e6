# A host name or a URI.
data "oneview_san_manager" "fabric" {
  name = "198.51.100.20"
}

output "fabric_state" {
  value = data.oneview_san_manager.fabric.state
}
