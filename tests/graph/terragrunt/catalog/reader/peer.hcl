locals {
  name = "store"
}
