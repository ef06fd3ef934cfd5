include "job" {
  path = find_in_parent_folders("common/job.hcl")
}
