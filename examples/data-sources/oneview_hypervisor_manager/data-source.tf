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

data "oneview_hypervisor_manager" "vcenter" {
  name = oneview_hypervisor_manager.vcenter.uri
}

output "places_for_clusters" {
  value = data.oneview_hypervisor_manager.vcenter.resource_paths[*].user_path
}
