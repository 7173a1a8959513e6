include "root" {
  path = find_in_parent_folders("root.hcl")
}

terraform {
  source = "../../modules//networks"
}

inputs = {
  vlans = { management = 10, web = 120, db = 130 }
}
