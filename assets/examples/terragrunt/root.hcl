# Each folder is a unit with a state of its own. The dependency blocks give the order of `run --all`.

remote_state {
  backend = "s3"
  config = {
    bucket       = "example-state"
    key          = "${path_relative_to_include()}/terraform.tfstate"
    region       = "eu-west-1"
    use_lockfile = true
  }
}
