# Calls the machine module with the arguments that the stack gives its class.
provider "random" {}

provider "random" {
  alias = "spare"
}

module "web" {
  source    = "./machine"
  name      = "shop"
  providers = { random = random, random.spare = random.spare }
}
