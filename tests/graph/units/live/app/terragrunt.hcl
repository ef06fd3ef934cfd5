dependency "vpc" {
  config_path = "../vpc"
}

dependency "db" {
  config_path = "${get_terragrunt_dir()}/../db"
}

dependency "cache" {
  config_path = "../cache"
  enabled     = false
}
