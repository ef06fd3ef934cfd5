variable "text" { type = string }

resource "terraform_data" "copy" {
  for_each = toset(["x", "y"])
  input    = var.text
}

output "id" {
  value      = "constant"
  depends_on = [terraform_data.copy]
}
