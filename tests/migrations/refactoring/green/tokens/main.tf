resource "random_id" "token" {
  byte_length = 8
}

output "hex" {
  value = random_id.token.hex
}
