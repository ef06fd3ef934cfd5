locals {
  dns = trimspace(file("name.txt"))
}

inputs = {
  keys = "keys"
}
