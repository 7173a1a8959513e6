variable "ready_address" {
  description = "Where the host answers once it is installed, such as web-01.example.com:22."
  type        = string
  default     = null
}

resource "oneview_server_profile" "web" {
  name          = "web-01"
  hardware_name = "Frame1, bay 1"
}

resource "oneview_server_install" "web" {
  count = var.ready_address == null ? 0 : 1

  server        = oneview_server_profile.web.name
  image_url     = "https://images.example.com/web-01.iso"
  ready_address = var.ready_address

  # A new value installs again, which needs allow_data_loss and power_off.
  triggers = { release = "2026.1" }
}
