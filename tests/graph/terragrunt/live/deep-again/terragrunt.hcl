include "base" {
  path = "../../shared/base.hcl"
  merge_strategy = "deep"
}

dependency "keys" {
  config_path = "../queue"
}
