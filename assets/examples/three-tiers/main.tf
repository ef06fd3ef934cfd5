# Above the graph, choose prod.tfvars and tick Instances.

provider "aws" {
  region = "eu-west-1"
}

module "network" {
  source = "./network"
  zones  = var.zones
}

data "aws_ami" "server" {
  most_recent = true
  owners      = ["amazon"]
  name_regex  = "^al2023-ami-.*-x86_64$"
}

resource "aws_security_group" "app" {
  name   = "shop-${terraform.workspace}"
  vpc_id = module.network.vpc_id
}

resource "aws_db_instance" "orders" {
  engine                      = "postgres"
  instance_class              = "db.t4g.small"
  allocated_storage           = 20
  username                    = "shop"
  manage_master_user_password = true
  db_subnet_group_name        = module.network.subnet_group

  lifecycle {
    prevent_destroy = true
  }
}

resource "aws_instance" "app" {
  count = var.servers

  ami                    = data.aws_ami.server.id
  instance_type          = "t3.small"
  subnet_id              = element(module.network.subnet_ids, count.index)
  vpc_security_group_ids = [aws_security_group.app.id]
  user_data              = "DATABASE=${aws_db_instance.orders.address}"
}

resource "aws_eip" "app" {
  count = var.is_public ? var.servers : 0

  instance = aws_instance.app[count.index].id
}

resource "aws_cloudwatch_metric_alarm" "busy" {
  count = terraform.workspace == "prod" ? 1 : 0

  alarm_name          = "orders-busy"
  namespace           = "AWS/RDS"
  metric_name         = "CPUUtilization"
  dimensions          = { DBInstanceIdentifier = aws_db_instance.orders.identifier }
  statistic           = "Average"
  comparison_operator = "GreaterThanThreshold"
  threshold           = 80
  period              = 300
  evaluation_periods  = 2
}
