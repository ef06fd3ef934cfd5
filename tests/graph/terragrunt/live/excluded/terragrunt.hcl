exclude {
  if      = true
  actions = ["all"]
}

dependency "dns" {
  config_path = "../dns"
}
