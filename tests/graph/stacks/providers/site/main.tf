terraform {
  required_providers {
    tls = { source = "hashicorp/tls" }
  }
}

resource "tls_private_key" "site" { algorithm = "ED25519" }

data "tls_public_key" "site" { private_key_pem = tls_private_key.site.private_key_pem }
