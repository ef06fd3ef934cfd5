# An edge into or out of a module passes through one variable or output, unless the whole module is meant.

resource "terraform_data" "left" {}
resource "terraform_data" "right" {}
resource "terraform_data" "gate" {}
resource "terraform_data" "size" { input = 2 }

module "plain" {
  source = "./pair"
  first  = terraform_data.left.id
  second = terraform_data.right.id
}

module "waiting" {
  source     = "./pair"
  first      = module.plain.first
  depends_on = [terraform_data.gate]
}

module "counted" {
  source = "./pair"
  count  = terraform_data.size.input
  first  = "n${count.index}"
}

module "named" {
  source   = "./relay"
  for_each = { "a b" = 1, "c\"d" = 2, none = 0 }
  copies   = each.value
  text     = module.plain.second
}

module "absent" {
  source = "./pair"
  count  = 0
}

resource "terraform_data" "one_output" { input = module.plain.first }
resource "terraform_data" "whole" { input = module.plain }
resource "terraform_data" "after" { depends_on = [module.waiting] }
resource "terraform_data" "by_index" { input = module.counted[0].second }
resource "terraform_data" "by_splat" { input = module.counted[*].first }

resource "terraform_data" "chained" {
  for_each = module.named
  input    = each.value.ids
}

resource "terraform_data" "from_output" {
  count = module.named["c\"d"].twice
}
