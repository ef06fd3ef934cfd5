variable "copies" { type = number }
variable "text" { type = string }

module "inner" {
  source = "./inner"
  count  = var.copies
  text   = var.text
}

output "ids" { value = module.inner[*].id }
output "twice" { value = var.copies * 2 }
