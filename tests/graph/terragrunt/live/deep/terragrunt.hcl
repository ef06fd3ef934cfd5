include "base" {
  path = "../../shared/base.hcl"
  merge_strategy = "deep"
}

dependency "dns" {
  config_path = "../queue"
}
