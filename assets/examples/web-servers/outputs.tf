output "vpc_id" {
  value = aws_vpc.main.id
}

output "server_addresses" {
  description = "The private address of each server."
  value       = aws_instance.web[*].private_ip
}
