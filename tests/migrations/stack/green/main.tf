# The stack of blue.yaml, with a larger server.

provider "aws" {
  region                  = "us-east-1"
  skip_metadata_api_check = true
}

resource "aws_instance" "server" {
  ami           = "ami-12c6146b"
  instance_type = "t3.small"
}

resource "aws_dynamodb_table" "orders" {
  name         = "kiosk-orders"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "id"

  attribute {
    name = "id"
    type = "S"
  }
}
