variable "image" {
  type    = string
  default = "2026.1"
}

action "oneview_one_time_boot" "installer" {
  config {
    server = "Frame1, bay 2"
    device = "Network"
  }
}

action "oneview_server_power" "restart" {
  config {
    server        = "Frame1, bay 2"
    power_state   = "On"
    power_control = "Reset"
  }
}

# A new image restarts the server into its installer.
resource "terraform_data" "image" {
  input = var.image

  lifecycle {
    action_trigger {
      events  = [after_update]
      actions = [action.oneview_one_time_boot.installer, action.oneview_server_power.restart]
    }
  }
}
