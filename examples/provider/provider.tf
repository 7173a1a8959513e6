terraform {
  required_providers {
    oneview = {
      source  = "hewlettpackard/oneview"
      version = "~> 12.0"
    }
  }
}

# The password comes from ONEVIEW_OV_PASSWORD.
provider "oneview" {
  ov_endpoint       = "https://oneview.example.com"
  ov_username       = "terraform"
  ov_domain         = "corp.example.com"
  ov_ca_certificate = "${path.module}/oneview.pem"
}
