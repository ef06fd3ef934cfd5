provider "aws" {
  region = "eu-west-1"
}

resource "aws_vpc" "main" {
  cidr_block           = "10.0.0.0/16"
  enable_dns_hostnames = true

  tags = {
    Name = "shop-${var.environment}"
  }
}

resource "aws_subnet" "app" {
  vpc_id     = aws_vpc.main.id
  cidr_block = cidrsubnet(aws_vpc.main.cidr_block, 8, 1)
}

# Only the network itself may reach the server.
resource "aws_security_group" "https" {
  name   = "https-${var.environment}"
  vpc_id = aws_vpc.main.id

  ingress {
    from_port   = 443
    to_port     = 443
    protocol    = "tcp"
    cidr_blocks = [aws_vpc.main.cidr_block]
  }
}

data "aws_ami" "linux" {
  most_recent = true
  owners      = ["amazon"]

  filter {
    name   = "name"
    values = ["al2023-ami-2023.*-arm64"]
  }
}

resource "aws_instance" "web" {
  ami                    = data.aws_ami.linux.id
  instance_type          = var.environment == "prod" ? "m7g.large" : "t4g.micro"
  subnet_id              = aws_subnet.app.id
  vpc_security_group_ids = [aws_security_group.https.id]

  tags = {
    Name = "web-${var.environment}"
  }

  lifecycle {
    create_before_destroy = true
  }
}
