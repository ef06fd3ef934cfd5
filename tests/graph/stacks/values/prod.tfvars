zones    = ["a", "b", "c"]
replicas = "3"
services = {
  web = { ports = [443, 80, 443], is_public = true }
  api = {}
}
