resource "oneview_sas_logical_interconnect_group" "storage" {
  name                 = "LIG-SAS-redundant"
  interconnect_bay_set = 1

  interconnect_map_entry_template {
    bay_number             = 1
    interconnect_type_name = "Synergy 12Gb SAS Connection Module"
  }

  interconnect_map_entry_template {
    bay_number             = 4
    interconnect_type_name = "Synergy 12Gb SAS Connection Module"
  }
}
