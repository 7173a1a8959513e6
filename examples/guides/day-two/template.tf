variable "secure_boot" {
  type    = string
  default = "Disabled"
}

resource "oneview_server_profile_template" "web" {
  name                 = "web"
  server_hardware_type = "SY 480 Gen10 1"
  enclosure_group      = "EG-Synergy"

  boot_mode {
    manage_mode = true
    mode        = "UEFIOptimized"
    secure_boot = var.secure_boot
  }
}

resource "oneview_server_profile" "web" {
  name          = "web-01"
  template      = oneview_server_profile_template.web.name
  hardware_name = "Frame1, bay 3"
  power_state   = "on"
}

action "oneview_server_profile_update_from_template" "at_next_stop" {
  config {
    server_profile = "web-01"
    staged         = true
  }
}

action "oneview_server_profile_update_from_template" "now" {
  config {
    server_profile = "web-01"
    power_off      = "graceful"
  }
}

action "oneview_server_profile_reapply" "bios" {
  config {
    server_profile = "web-01"
    sections       = ["bios_option"]
    power_off      = "graceful"
  }
}
