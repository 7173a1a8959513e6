data "oneview_alerts" "critical" {
  severities          = ["Critical"]
  resource_categories = ["server-hardware"]
}

# A check reports with every plan and apply, and does not stop them.
check "no_critical_server_alerts" {
  assert {
    condition     = length(data.oneview_alerts.critical.members) == 0
    error_message = join("\n", [for alert in data.oneview_alerts.critical.members : "${alert.resource_name}: ${alert.description}"])
  }
}
