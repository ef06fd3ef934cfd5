locals {
  networks = ["vpc"]
}
