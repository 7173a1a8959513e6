data "oneview_relative_value" "q2_1" {
  interconnect_type_name = "Virtual Connect SE 40Gb F8 Module for Synergy"
  port_name              = "Q2:1"
}

output "port_num" {
  value = data.oneview_relative_value.q2_1.port_num
}
