dependency "store" {
  config_path = "../shop/.terragrunt-stack/store"
}
