include "more" {
  path = "more.hcl"
}

locals {
  catalog = find_in_parent_folders("catalog")
}

unit "store" {
  source = "${local.catalog}//plain"
  path   = "store"
}

unit "reader" {
  source = "${local.catalog}/reader"
  path   = "reader"
  values = { other = "../../../dns" }

  autoinclude {
    dependency "audit" {
      config_path = unit.audit.path
    }
  }
}

unit "front" {
  source                  = "${local.catalog}/plain"
  path                    = "front"
  no_dot_terragrunt_stack = true

  autoinclude {
    dependency "pair" {
      config_path = stack.pair.path
    }

    dependency "queue" {
      config_path = "../../queue"
    }
  }
}

stack "pair" {
  source = "${local.catalog}/pair"
  path   = "pair"
  values = { catalog = local.catalog }
}
