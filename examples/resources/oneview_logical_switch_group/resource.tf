resource "oneview_logical_switch_group" "top_of_rack" {
  name             = "top-of-rack"
  switch_type_name = "Arista 7060X"
  switch_count     = 2
}
