include "names" {
  path = "../../shared/names.hcl"
  expose = true
}

include "flags" {
  path = "../../shared/flags.hcl"
  merge_strategy = "no_merge"
}

locals {
  other = try(read_terragrunt_config("absent.hcl"), { locals = { name = "queue" } })
}

dependencies {
  paths = [
    "../${include.names.locals.dns}",
    "../${include.names.inputs.keys}",
    "../${local.other.locals.name}",
    "${get_parent_terragrunt_dir("names")}/../live/files",
    "${path_relative_from_include("flags")}/../live/deep",
  ]
}
