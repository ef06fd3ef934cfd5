dependency "vault" {
  config_path = "../../outside/vault"
}
