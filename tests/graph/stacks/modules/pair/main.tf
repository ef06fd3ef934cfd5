variable "first" { default = "" }
variable "second" { default = "" }

resource "terraform_data" "first" { input = var.first }
resource "terraform_data" "second" { input = var.second }
resource "terraform_data" "alone" {}

output "first" { value = terraform_data.first.id }
output "second" { value = terraform_data.second.id }
