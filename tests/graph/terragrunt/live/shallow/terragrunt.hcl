include "base" {
  path = "../../shared/base.hcl"
}

dependency "dns" {
  config_path = "../queue"
}
