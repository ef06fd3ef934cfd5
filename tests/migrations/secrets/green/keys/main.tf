resource "tls_private_key" "deploy" {
  algorithm = "ED25519"
}

output "public" {
  value = tls_private_key.deploy.public_key_openssh
}
