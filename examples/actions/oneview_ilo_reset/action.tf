# terraform apply -invoke=action.oneview_ilo_reset.blade
action "oneview_ilo_reset" "blade" {
  config {
    server = "Frame1, bay 1"
  }
}
