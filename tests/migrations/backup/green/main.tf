# The machine has another image, which replaces it, and the table is gone.

provider "aws" {
  region                  = "eu-west-1"
  profile                 = "ledger"
  skip_metadata_api_check = true
}

resource "aws_instance" "books" {
  ami           = "ami-03cf127a"
  instance_type = "t3.micro"
}
