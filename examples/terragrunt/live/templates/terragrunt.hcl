include "root" {
  path = find_in_parent_folders("root.hcl")
}

terraform {
  source = "../../modules//templates"
}

dependency "networks" {
  config_path = "../networks"

  mock_outputs = {
    uris = { for name in ["management", "web", "db"] : name => "/rest/ethernet-networks/mock-${name}" }
  }
  mock_outputs_allowed_terraform_commands = ["init", "validate", "plan"]
  mock_outputs_merge_strategy_with_state  = "deep_map_only"
}

inputs = {
  templates = {
    for role in ["web", "db"] : role => {
      server_hardware_type = "SY 480 Gen10 1"
      enclosure_group      = "EG-Synergy"
      connections = [
        for name in ["management", role] : { name = name, network_uri = dependency.networks.outputs.uris[name] }
      ]
    }
  }
}
