include "root" {
  path = find_in_parent_folders("root.hcl")
}

terraform {
  source = "../../modules//profiles"
}

dependency "templates" {
  config_path = "../templates"

  mock_outputs = {
    uris = { web = "/rest/server-profile-templates/mock-web" }
  }
  mock_outputs_allowed_terraform_commands = ["init", "validate", "plan"]
  mock_outputs_merge_strategy_with_state  = "deep_map_only"
}

inputs = {
  template = dependency.templates.outputs.uris["web"]
  profiles = [
    { name = "web-01" },
    { name = "web-02" },
    { name = "web-03", power_state = "off" },
  ]
}
