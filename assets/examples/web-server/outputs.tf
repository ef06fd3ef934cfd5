output "vpc_id" {
  value = aws_vpc.main.id
}

output "server_address" {
  description = "Where the network reaches the server."
  value       = aws_instance.web.private_ip
}
