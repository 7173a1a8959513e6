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

# Apply, have the request signed, and apply again with the result.
variable "signed_pem" {
  type    = string
  default = null
}

resource "oneview_appliance_certificate" "this" {
  count = var.signed_pem == null ? 0 : 1

  certificate_pem = var.signed_pem
}
