data "oneview_logical_interconnect" "frame1" {
  name = "Frame1-LIG-Ethernet"
}

output "in_line_with_its_group" {
  value = data.oneview_logical_interconnect.frame1.consistent
}
