# The same with larger servers. Its module lies outside its folder.

provider "aws" {
  region                  = "us-east-1"
  skip_metadata_api_check = true
  s3_use_path_style       = true
}

resource "aws_route53_zone" "main" {
  name = "notes.test"
}

resource "aws_s3_bucket" "files" {
  bucket        = "notes-files"
  force_destroy = true
}

module "site" {
  source  = "../blue/site"
  zone_id = aws_route53_zone.main.zone_id
  names   = ["www"]
  size    = "t3.small"
}

module "batch" {
  source  = "../blue/site"
  zone_id = aws_route53_zone.main.zone_id
  names   = []
  size    = "t3.small"
}

output "zone_id" {
  value = aws_route53_zone.main.zone_id
}
