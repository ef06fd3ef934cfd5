variable "hosts" {
  type    = list(string)
  default = []
}

output "text" {
  value = "Hosts: ${join(", ", var.hosts)}"
}
