data "oneview_server_certificate" "vcenter" {
  remote_ip = "vcenter.example.com"
}

output "fingerprint" {
  value = data.oneview_server_certificate.vcenter.certificate_details[0].sha256_fingerprint
}
