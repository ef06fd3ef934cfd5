# The region and the profile are not those of the rehearsal's environment.

provider "aws" {
  region                  = "eu-west-1"
  profile                 = "ledger"
  skip_metadata_api_check = true
}

resource "aws_instance" "books" {
  ami           = "ami-12c6146b"
  instance_type = "t3.micro"
}

resource "aws_dynamodb_table" "entries" {
  name         = "ledger-entries"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "id"

  attribute {
    name = "id"
    type = "S"
  }
}
