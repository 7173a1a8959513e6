data "oneview_enclosure" "frame" {
  name = "Frame1"
}

output "bays_without_a_profile" {
  value = [for bay in data.oneview_enclosure.frame.device_bays : bay.bay_number if bay.profile_uri == null]
}
