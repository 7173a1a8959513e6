# The appliance fetches whatever the server presents, so check the fingerprint.
data "oneview_server_certificate" "vcenter" {
  remote_ip = "vcenter.example.com"

  lifecycle {
    postcondition {
      condition     = self.certificate_details[0].sha256_fingerprint == "8b:37:4c:62:61:b1:fe:fa:dc:9c:4a:93:05:59:ae:3d:5d:b1:7a:02:88:ac:25:2f:16:48:84:c0:3e:da:23:f2"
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
