list "oneview_ethernet_network" "all" {
  provider = oneview
}

list "oneview_server_profile_template" "all" {
  provider = oneview
}

list "oneview_sas_logical_jbod" "archives" {
  provider = oneview

  config {
    name_regex = "^archive-"
  }
}

list "oneview_server_profile" "all" {
  provider = oneview

  # Terraform stops at 100 unless it is told otherwise.
  limit = 5000
}
