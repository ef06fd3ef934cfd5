variable "role_name" {
  type    = string
  default = "web"
}

variable "serial_number" {
  type    = number
  default = 1
}

variable "extra_labels" {
  type    = map(string)
  default = {}
}

output "full_name" {
  value = format("%s-%02d", var.role_name, var.serial_number)
}

output "labels" {
  value = merge(var.extra_labels, { role = var.role_name })
}
