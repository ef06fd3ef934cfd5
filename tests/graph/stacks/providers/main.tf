# A resource waits for what its provider's configuration reads, also in a module that inherits it or is given it.

resource "terraform_data" "first_proxy" {}
resource "terraform_data" "second_proxy" {}

provider "tls" {
  proxy {
    from_env = terraform_data.first_proxy.id == ""
  }
}

provider "tls" {
  alias = "other"

  proxy {
    from_env = terraform_data.second_proxy.id == ""
  }
}

resource "tls_private_key" "default" { algorithm = "ED25519" }

resource "tls_private_key" "other" {
  provider  = tls.other
  algorithm = "ED25519"
}

module "inheriting" {
  source = "./site"
}

module "given" {
  source    = "./site"
  providers = { tls = tls.other }
}
