dependency "dns" {
  config_path = "../dns"
}

dependency "keys" {
  config_path = "../keys"
  enabled     = false
}
