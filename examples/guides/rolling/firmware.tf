locals {
  hosts = merge({ east-01 = oneview_server_profile.canary }, oneview_server_profile.host)
}

# The check, which is read in the plan.
data "oneview_server_firmware" "before" {
  for_each = toset(["Frame1, bay 1", "Frame1, bay 2", "Frame1, bay 3", "Frame2, bay 1", "Frame2, bay 2"])

  server                = each.key
  firmware_baseline_uri = var.baseline
}

output "to_update" {
  value = { for server, firmware in data.oneview_server_firmware.before : server => firmware.updates[*].name }
}

# The proof, which is read after the hosts have changed.
data "oneview_server_firmware" "after" {
  for_each   = local.hosts
  depends_on = [oneview_server_profile.host]

  server = each.value.name

  lifecycle {
    postcondition {
      condition     = !self.update_required
      error_message = "${each.key} is still behind its baseline."
    }
  }
}
