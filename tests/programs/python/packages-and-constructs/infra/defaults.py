REGION = "us-east-2"
COMPANY = "orchard"
TAGS = {"Company": COMPANY}
