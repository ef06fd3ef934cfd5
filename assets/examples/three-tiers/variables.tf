variable "zones" {
  type    = set(string)
  default = ["a", "b"]
}

variable "servers" {
  type    = number
  default = 2
}

variable "is_public" {
  type    = bool
  default = false
}
