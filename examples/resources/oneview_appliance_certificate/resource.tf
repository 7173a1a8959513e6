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

# Apply, have the request signed, save the result here, and apply again.
locals {
  signed = "${path.module}/oneview.crt"
}

resource "oneview_appliance_certificate" "this" {
  count = fileexists(local.signed) ? 1 : 0

  certificate_pem = file(local.signed)
}
