# Two servers in one block, a DNS record that leads to one of them, and a scheduled job.

provider "aws" {
  region                  = "us-east-1"
  skip_metadata_api_check = true
  s3_use_path_style       = true
}

resource "aws_route53_zone" "main" {
  name = "depot.test"
}

resource "aws_s3_bucket" "files" {
  bucket = "depot-files"
}

resource "aws_instance" "server" {
  for_each = { web = "t3.micro", mail = "t3.nano" }

  ami           = "ami-12c6146b"
  instance_type = each.value
}

resource "aws_route53_record" "www" {
  zone_id = aws_route53_zone.main.zone_id
  name    = "www.depot.test"
  type    = "A"
  ttl     = 30
  records = [aws_instance.server["web"].private_ip]
}

resource "aws_ssm_parameter" "address" {
  name  = "/depot/address"
  type  = "String"
  value = aws_instance.server["web"].private_ip
}

resource "aws_sns_topic" "first" {
  name = "depot-jobs"
}

resource "aws_sns_topic" "second" {
  name = "depot-alerts"
}

resource "aws_cloudwatch_event_rule" "nightly" {
  name                = "depot-nightly"
  schedule_expression = "cron(0 2 * * ? *)"
}

resource "aws_cloudwatch_event_target" "nightly" {
  rule      = aws_cloudwatch_event_rule.nightly.name
  target_id = "jobs"
  arn       = aws_sns_topic.first.arn
}
