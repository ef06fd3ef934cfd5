include "root" {
  path = find_in_parent_folders("root.hcl")
}

terraform {
  source = "git::https://example.com/modules.git//database?ref=v1.4.0"
}

dependency "network" {
  config_path = "../network"
}

inputs = {
  subnet_ids = dependency.network.outputs.subnet_ids
}
