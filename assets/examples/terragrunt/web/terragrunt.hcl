include "root" {
  path = find_in_parent_folders("root.hcl")
}

terraform {
  source = "git::https://example.com/modules.git//web?ref=v1.4.0"
}

dependency "api" {
  config_path = "../api"
}

inputs = {
  api_url = dependency.api.outputs.api_url
}
