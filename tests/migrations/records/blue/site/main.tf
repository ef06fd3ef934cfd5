variable "zone_id" { type = string }
variable "names" { type = set(string) }
variable "size" { type = string }

resource "aws_instance" "this" {
  ami           = "ami-12c6146b"
  instance_type = var.size
}

resource "aws_route53_record" "this" {
  for_each = var.names

  zone_id = var.zone_id
  name    = "${each.key}.notes.test"
  type    = "A"
  ttl     = 30
  records = [aws_instance.this.private_ip]
}

output "names" {
  value = values(aws_route53_record.this)[*].fqdn
}
