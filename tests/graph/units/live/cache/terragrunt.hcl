locals {
  names = read_terragrunt_config(find_in_parent_folders("names.hcl"))
}

dependencies {
  paths = [for name in local.names.locals.networks : "../${name}"]
}
