unit "audit" {
  source = "../../catalog/plain"
  path   = "audit"
}
