data "oneview_server_certificate" "vcenter" {
  remote_ip = "vcenter.example.com"
}

resource "oneview_server_certificate" "vcenter" {
  certificate_details {
    alias_name  = "vcenter"
    base64_data = data.oneview_server_certificate.vcenter.certificate_details[0].base64_data
  }
}

resource "oneview_hypervisor_manager" "vcenter" {
  name         = "vcenter.example.com"
  display_name = "Production"
  username     = "oneview@vsphere.local"
  password     = "change-me"

  depends_on = [oneview_server_certificate.vcenter]
}
