# A check reports with every plan and apply, and does not stop them.
check "no_critical_server_alerts" {
  data "oneview_alerts" "critical" {
    severities          = ["Critical"]
    resource_categories = ["server-hardware"]
  }

  assert {
    condition     = length(data.oneview_alerts.critical.members) == 0
    error_message = join("\n", [for alert in data.oneview_alerts.critical.members : "${alert.resource_name}: ${alert.description}"])
  }
}

data "oneview_alerts" "open" {}

output "open_alerts" {
  value = data.oneview_alerts.open.members[*].description
}
