resource "tls_private_key" "deploy" {
  algorithm = "ED25519"
}

resource "random_password" "database" {
  length  = 24
  special = false
}

resource "terraform_data" "seed" {
  triggers_replace = [random_password.database.result]

  provisioner "local-exec" {
    command = "echo seeded >> \"$REHEARSAL_FOLDER/provisioned.log\""
  }
}

resource "terraform_data" "server" {
  input = { size = "small", key = tls_private_key.deploy.public_key_openssh }
}
