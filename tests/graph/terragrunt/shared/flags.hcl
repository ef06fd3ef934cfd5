feature "queue" {
  default = true
}

dependency "queue" {
  config_path = "../queue"
  enabled     = feature.queue.value
}
