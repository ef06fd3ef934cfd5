include "json" {
  path = "../../shared/json.hcl.json"
}
