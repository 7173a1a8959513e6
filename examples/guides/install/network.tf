data "oneview_server_hardware" "web" {
  name = "192.0.2.11"
}

# For DHCP. A rack server's profile has no connections, so these are its own.
output "macs" {
  value = data.oneview_server_hardware.web.port_macs
}

resource "oneview_server_profile" "web" {
  name          = "web-01"
  hardware_name = data.oneview_server_hardware.web.name

  boot_mode {
    manage_mode = true
    mode        = "UEFIOptimized"
  }

  # UEFI HTTP boot, from a URL that the BIOS keeps.
  bios_option {
    manage_bios = true

    overridden_settings {
      id    = "UrlBootFile"
      value = "http://images.example.com/boot.efi"
    }
  }
}
