# terraform apply -invoke=action.oneview_boot_from_image.rescue
action "oneview_boot_from_image" "rescue" {
  config {
    server    = "Frame1, bay 1"
    image_url = "https://images.example.com/rescue.iso"
    power_off = "graceful"
  }
}
