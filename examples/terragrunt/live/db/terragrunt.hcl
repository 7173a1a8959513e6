include "root" {
  path = find_in_parent_folders("root.hcl")
}

terraform {
  source = "../../modules//profiles"
}

dependency "templates" {
  config_path = "../templates"

  mock_outputs = {
    uris = { db = "/rest/server-profile-templates/mock-db" }
  }
  mock_outputs_allowed_terraform_commands = ["init", "validate", "plan"]
  mock_outputs_merge_strategy_with_state  = "deep_map_only"
}

inputs = {
  template = dependency.templates.outputs.uris["db"]
  profiles = [
    { name = "db-01", server = "Frame2, bay 1" },
    { name = "db-02", server = "Frame3, bay 1" },
  ]
}
