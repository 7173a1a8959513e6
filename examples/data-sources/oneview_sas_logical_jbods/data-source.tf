data "oneview_sas_logical_jbods" "logs" {
  name_regex = "-logs$"
}

output "drives_used_for_logs" {
  value = sum(concat([0], data.oneview_sas_logical_jbods.logs.members[*].num_physical_drives))
}
