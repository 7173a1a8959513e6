# { bay = 3, enclosure = "Frame1" }
output "place" {
  value = provider::oneview::parse_bay_name("Frame1, bay 3")
}
