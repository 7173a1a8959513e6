data "oneview_interconnect" "side_a" {
  name = "Frame1, interconnect 3"
}

output "management_address" {
  value = data.oneview_interconnect.side_a.interconnect_ip
}
