# Blue's objects at other addresses. The first user and the former key are dropped.

resource "terraform_data" "new_name" {
  input = "renamed"
}

module "tokens" {
  source = "./tokens"
}

resource "terraform_data" "zone" {
  for_each = toset(["north", "south"])

  input = each.key
}

resource "terraform_data" "side" {
  count = 2

  input = ["right", "left"][count.index]
}

locals {
  users = ["bob", "cyd"]
}

resource "terraform_data" "user" {
  count = length(local.users)

  input = local.users[count.index]
}

resource "random_string" "key" {
  for_each = { current = 16 }

  length  = each.value
  special = false
}

output "token" {
  value = module.tokens.hex
}
