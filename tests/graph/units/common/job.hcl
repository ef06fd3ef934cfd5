dependency "db" {
  config_path = "${dirname(find_in_parent_folders("root.hcl"))}/live/db"
}

dependency "store" {
  config_path = "../../cache"
}
