terraform {
  required_providers {
    oneview = { source = "hewlettpackard/oneview" }
  }
}

provider "oneview" {}

data "oneview_server_certificate" "vcenter" {
  remote_ip = "vcenter.example.com"
}

resource "oneview_server_certificate" "vcenter" {
  certificate_details {
    type        = "CertificateDetailV2"
    alias_name  = "vcenter"
    base64_data = one(data.oneview_server_certificate.vcenter.certificate_details[*].base64_data)
  }
}

resource "oneview_hypervisor_manager" "vcenter" {
  type         = "HypervisorManagerV2"
  name         = "vcenter.example.com"
  display_name = "Production"
  username     = "oneview"
  password     = "open-sesame"
  force        = "true"

  preferences {
    type                       = "Vmware"
    virtual_switch_type        = "Standard"
    distributed_switch_version = ""
    drs_enabled                = true
    ha_enabled                 = true
  }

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

  hypervisor_cluster_settings {
    type                = "Vmware"
    virtual_switch_type = "Standard"
    drs_enabled         = true
  }

  hypervisor_host_profile_template {
    server_profile_template_uri = oneview_server_profile_template.esx.uri
    host_prefix                 = "esx"
  }
}

resource "oneview_logical_switch_group" "tor" {
  type             = "logical-switch-groupV4"
  name             = "tor"
  switch_type_name = "Arista 7060X"
  switch_count     = 2
}

resource "oneview_id_pools_ipv4_subnets" "management" {
  name        = "management"
  network_id  = "10.20.0.0"
  subnet_mask = "255.255.255.0"
  gateway     = "10.20.0.1"
}

resource "oneview_ipv4_range" "ilos" {
  name       = "iLOs"
  subnet_uri = oneview_id_pools_ipv4_subnets.management.uri

  start_stop_fragments {
    start_address = "10.20.0.100"
    end_address   = "10.20.0.199"
  }
}
