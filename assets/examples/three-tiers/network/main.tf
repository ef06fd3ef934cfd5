variable "zones" {
  type = set(string)
}

resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_subnet" "zone" {
  for_each = var.zones

  vpc_id            = aws_vpc.main.id
  availability_zone = "eu-west-1${each.key}"
  cidr_block        = cidrsubnet(aws_vpc.main.cidr_block, 8, index(sort(var.zones), each.key))
}

resource "aws_db_subnet_group" "data" {
  subnet_ids = values(aws_subnet.zone)[*].id
}

output "vpc_id" {
  value = aws_vpc.main.id
}

output "subnet_ids" {
  value = values(aws_subnet.zone)[*].id
}

output "subnet_group" {
  value = aws_db_subnet_group.data.name
}
