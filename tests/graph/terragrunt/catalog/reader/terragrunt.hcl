dependency "peer" {
  config_path = "../${read_terragrunt_config("peer.hcl").locals.name}"
}

dependency "other" {
  config_path = try(values.other, "../store")
}

dependency "off" {
  config_path = "../absent"
  enabled     = try(values.is_on, false)
}
