# count makes the servers, and a condition decides whether each gets a public address.
# No schema is built in for Scaleway, so the code is untyped, and still synthesizes the same.

terraform {
  required_providers {
    scaleway = {
      source  = "scaleway/scaleway"
      version = "~> 2.50"
    }
  }
}

provider "scaleway" {
  zone = "fr-par-1"
}

variable "servers" {
  description = "How many workers to run."
  type        = number
  default     = 3
}

variable "is_public" {
  description = "Whether the workers can be reached from the internet."
  type        = bool
  default     = false
}

resource "scaleway_instance_ip" "worker" {
  count = var.is_public ? var.servers : 0
}

resource "scaleway_instance_server" "worker" {
  count = var.servers

  name  = "worker-${count.index + 1}"
  type  = "DEV1-S"
  image = "ubuntu_noble"
  ip_id = var.is_public ? scaleway_instance_ip.worker[count.index].id : null
}

output "addresses" {
  value = scaleway_instance_ip.worker[*].address
}
