include "flags" {
  path = "../../shared/flags.hcl"
}

feature "queue" {
  default = false
}

feature "service" {
  default = "cart"
}

locals {
  service = "../services/${feature.service.value}"
}

dependency "service" {
  config_path = local.service
}

dependency "dns" {
  config_path = "../dns"
  enabled     = feature["queue"].value
}
