# The same, with those arguments changed.

provider "aws" {
  region                  = "us-east-1"
  skip_metadata_api_check = true
  s3_use_path_style       = true
}

resource "aws_vpc" "main" {
  cidr_block = "10.4.0.0/16"
  tags       = { Name = "mill", Team = "flour" }
}

resource "aws_subnet" "main" {
  vpc_id     = aws_vpc.main.id
  cidr_block = "10.4.0.0/24"
}

resource "aws_security_group" "web" {
  name   = "mill-web"
  vpc_id = aws_vpc.main.id

  dynamic "ingress" {
    for_each = [22, 443, 8080]

    content {
      protocol    = "tcp"
      from_port   = ingress.value
      to_port     = ingress.value
      cidr_blocks = ["10.0.0.0/8"]
    }
  }
}

resource "aws_instance" "web" {
  ami                    = "ami-12c6146b"
  instance_type          = "t3.small"
  subnet_id              = aws_subnet.main.id
  vpc_security_group_ids = [aws_security_group.web.id]
}

resource "aws_launch_template" "web" {
  name                   = "mill-web"
  instance_type          = "t3.small"
  update_default_version = true
}

resource "aws_ssm_parameter" "version" {
  name  = "/mill/version"
  type  = "String"
  value = aws_launch_template.web.latest_version
}

resource "aws_lb_target_group" "web" {
  name     = "mill-web"
  port     = 80
  protocol = "HTTP"
  vpc_id   = aws_vpc.main.id

  health_check {
    path = "/health"
  }
}

resource "aws_dynamodb_table" "orders" {
  name             = "mill-orders"
  billing_mode     = "PAY_PER_REQUEST"
  hash_key         = "id"
  stream_enabled   = true
  stream_view_type = "KEYS_ONLY"

  attribute {
    name = "id"
    type = "S"
  }
}

resource "aws_s3_bucket" "site" {
  bucket = "mill-site"
}

resource "aws_s3_object" "index" {
  bucket  = aws_s3_bucket.site.id
  key     = "index.html"
  content = "second"
}

resource "aws_cloudwatch_event_rule" "nightly" {
  name                = "mill-nightly"
  schedule_expression = "rate(1 day)"
  state               = "DISABLED"
}

resource "aws_cloudwatch_log_group" "web" {
  name              = "/mill/web"
  retention_in_days = 30
}

# It is read only during the apply when the table changes, so the policy is not known in the plan.
data "aws_iam_policy_document" "orders" {
  statement {
    actions   = ["dynamodb:GetItem"]
    resources = [aws_dynamodb_table.orders.arn]
  }
}

resource "aws_iam_policy" "orders" {
  name   = "mill-orders"
  policy = data.aws_iam_policy_document.orders.json
}
