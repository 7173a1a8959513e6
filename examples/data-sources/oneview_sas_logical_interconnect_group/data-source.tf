data "oneview_sas_logical_interconnect_group" "storage" {
  name = "LIG-SAS"
}

output "sas_bays" {
  value = data.oneview_sas_logical_interconnect_group.storage.interconnect_map_entry_template[*].bay_number
}
