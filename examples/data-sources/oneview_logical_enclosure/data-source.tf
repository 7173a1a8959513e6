data "oneview_logical_enclosure" "frame1" {
  name = "Frame1"
}

output "logical_interconnect_uris" {
  value = data.oneview_logical_enclosure.frame1.logical_interconnect_uris
}
