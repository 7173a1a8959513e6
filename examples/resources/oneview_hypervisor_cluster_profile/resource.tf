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

resource "oneview_server_profile_template" "esx" {
  name                 = "esx"
  enclosure_group      = "EG-Synergy"
  server_hardware_type = "SY 480 Gen10 1"
}

resource "oneview_hypervisor_cluster_profile" "production" {
  name                   = "production"
  hypervisor_type        = "Vmware"
  hypervisor_manager_uri = oneview_hypervisor_manager.vcenter.uri
  path                   = "DC1"

  hypervisor_cluster_settings {
    drs_enabled = true
    ha_enabled  = true
  }

  hypervisor_host_profile_template {
    server_profile_template_uri = oneview_server_profile_template.esx.uri
    host_prefix                 = "esx"
  }
}
