variables {
  name    = "app-01"
  server  = "Frame1, bay 1"
  vlan_id = 120
}

run "refuses_the_reserved_vlan" {
  command = plan

  variables {
    vlan_id = 1
  }

  expect_failures = [var.vlan_id]
}

run "creates_the_profile" {
  assert {
    condition     = can(regex("^([0-9A-F]{2}:){5}[0-9A-F]{2}$", output.mac))
    error_message = "The connection has no MAC address."
  }
}

run "updates_a_running_server" {
  variables {
    description = "Serves the shop"
  }

  assert {
    condition     = oneview_server_profile.this.description == "Serves the shop"
    error_message = "The description was not applied."
  }
}

# This module asks the appliance, and not the state.
run "leaves_the_server_on" {
  module {
    source = "./tests/server"
  }

  assert {
    condition     = data.oneview_server_hardware.this.power_state == "On"
    error_message = "The server is not running."
  }
}
