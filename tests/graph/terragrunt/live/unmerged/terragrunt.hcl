include "base" {
  path = "../../shared/base.hcl"
  merge_strategy = "no_merge"
}
