# The server is larger, the key is in a module, and the password and the seed have other names.

module "keys" {
  source = "./keys"
}

resource "random_password" "main" {
  length  = 24
  special = false
}

resource "terraform_data" "first_rows" {
  triggers_replace = [random_password.main.result]

  provisioner "local-exec" {
    command = "echo seeded >> \"$REHEARSAL_FOLDER/provisioned.log\""
  }
}

resource "terraform_data" "server" {
  input = { size = "large", key = module.keys.public }
}
