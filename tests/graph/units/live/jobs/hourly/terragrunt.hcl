include "job" {
  path = find_in_parent_folders("common/job.hcl")
}

dependencies {
  paths = ["../nightly", "../../app"]
}
