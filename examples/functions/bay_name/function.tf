# ["Frame1, bay 1", "Frame1, bay 2", "Frame1, bay 3"]
output "first_bays" {
  value = [for bay in range(1, 4) : provider::oneview::bay_name("Frame1", bay)]
}
