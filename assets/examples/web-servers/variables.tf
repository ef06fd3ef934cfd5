variable "region" {
  type    = string
  default = "eu-west-1"
}

variable "environment" {
  description = "Servers in prod are larger."
  type        = string
  default     = "dev"
}

variable "server_count" {
  type    = number
  default = 2
}
