variable "ilo_password" {
  type      = string
  ephemeral = true
}

resource "oneview_server_profile" "web" {
  name          = "web-01"
  hardware_name = "Frame1, bay 1"

  management_processor {
    mp_settings {
      local_accounts {
        user_name           = "ops"
        password_wo         = var.ilo_password
        password_wo_version = 1
      }
    }
  }
}
