variable "name" {
  type = string
}

resource "terraform_data" "greeting" {
  input = "Hello, ${var.name}, from ${path.module}"
}

output "greeting" {
  value = terraform_data.greeting.output
}
