# terraform apply -invoke=action.oneview_bay_efuse.blade
action "oneview_bay_efuse" "blade" {
  config {
    server    = "Frame3, bay 6"
    power_off = "graceful"
  }
}
