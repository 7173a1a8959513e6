resource "oneview_appliance_certificate_request" "this" {
  common_name       = "oneview.example.com"
  alternative_names = ["oneview.example.com", "198.51.100.10"]
  organization      = "Example"
  locality          = "Leeds"
  province          = "West Yorkshire"
  country           = "GB"
}

output "request_pem" {
  value = oneview_appliance_certificate_request.this.request_pem
}
