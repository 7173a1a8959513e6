# The appliance fetches whatever the server presents, so check the fingerprint.
data "oneview_server_certificate" "vcenter" {
  remote_ip = "vcenter.example.com"

  lifecycle {
    postcondition {
      condition     = self.certificate_details[0].sha256_fingerprint == "FINGERPRINT"
      error_message = "vCenter presents another certificate."
    }
  }
}

resource "oneview_server_certificate" "vcenter" {
  certificate_details {
    alias_name  = "vcenter"
    base64_data = data.oneview_server_certificate.vcenter.certificate_details[0].base64_data
  }
}
