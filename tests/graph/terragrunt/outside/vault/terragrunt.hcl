dependency "keys" {
  config_path = "../../live/keys"
}
