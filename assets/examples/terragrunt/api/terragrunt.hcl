include "root" {
  path = find_in_parent_folders("root.hcl")
}

terraform {
  source = "git::https://example.com/modules.git//api?ref=v1.4.0"
}

dependency "network" {
  config_path = "../network"
}

dependency "database" {
  config_path = "../database"
}

inputs = {
  subnet_ids = dependency.network.outputs.subnet_ids
  db_address = dependency.database.outputs.db_address
}
