resource "oneview_appliance_proxy" "this" {
  server = "proxy.example.com"
  port   = 3128
}
