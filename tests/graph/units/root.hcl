locals {
  network = "${get_parent_terragrunt_dir()}/live/vpc"
}
