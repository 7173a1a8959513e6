# Included by every unit in live/.

# Each unit has a state of its own. Share it through a remote backend.
remote_state {
  backend = "local"
  config = {
    path = "${get_parent_terragrunt_dir()}/.state/${path_relative_to_include()}/terraform.tfstate"
  }
  generate = {
    path      = "backend.tf"
    if_exists = "overwrite_terragrunt"
  }
}

# The user and password come from ONEVIEW_OV_USER and ONEVIEW_OV_PASSWORD, since
# a generated file is written to disk.
generate "provider" {
  path      = "provider.tf"
  if_exists = "overwrite_terragrunt"
  contents  = <<-EOF
    provider "oneview" {
      ov_endpoint = ${jsonencode(trimspace(get_env("ONEVIEW_OV_ENDPOINT")))}
    }
  EOF
}
