# 26880
output "usable_gb" {
  value = provider::oneview::raid_capacity("RAID6", 9, 3840)
}
