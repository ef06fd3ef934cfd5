provider "aws" {
  region                  = "eu-west-1"
  skip_metadata_api_check = true
  s3_use_path_style       = true
}

resource "aws_s3_bucket" "site" {
  bucket = "harbour-site"
}

resource "aws_s3_bucket_object" "index" {
  bucket  = aws_s3_bucket.site.bucket
  key     = "index.html"
  content = "hello"
}

resource "aws_s3_bucket" "invoices" {
  bucket = "harbour-invoices"

  versioning {
    enabled = true
  }
}
