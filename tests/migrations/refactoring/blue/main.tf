resource "terraform_data" "old_name" {
  input = "renamed"
}

resource "random_id" "token" {
  byte_length = 8
}

resource "terraform_data" "zone" {
  count = 2

  input = ["north", "south"][count.index]
}

resource "terraform_data" "side" {
  count = 2

  input = ["left", "right"][count.index]
}

locals {
  users = ["ann", "bob", "cyd"]
}

resource "terraform_data" "user" {
  count = length(local.users)

  input = local.users[count.index]
}

resource "random_string" "key" {
  for_each = { current = 16, former = 20 }

  length  = each.value
  special = false
}

output "token" {
  value = random_id.token.hex
}
