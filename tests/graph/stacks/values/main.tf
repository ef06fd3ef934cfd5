# Instances follow variables, their files, the workspace, local values and functions.

variable "zones" {
  type    = list(string)
  default = ["a"]
}

variable "replicas" {
  type    = number
  default = 1
}

variable "services" {
  type    = map(object({ ports = optional(set(number), [80]), is_public = optional(bool, false) }))
  default = { web = { is_public = true } }
}

locals {
  subnets = { for index, zone in var.zones : cidrsubnet("10.0.0.0/16", 8, index) => zone }
  ports   = flatten([for name, service in var.services : [for port in service.ports : format("%s-%04d", name, port)]])
  teams   = yamldecode(file("${path.module}/teams.yaml"))
}

resource "terraform_data" "subnet" {
  for_each = local.subnets
  input    = each.value
}

resource "terraform_data" "route" {
  for_each = terraform_data.subnet
  input    = each.value.id
}

resource "terraform_data" "server" {
  count = var.replicas * length(var.zones)
  input = element(values(terraform_data.subnet), count.index).id

  lifecycle {
    replace_triggered_by = [terraform_data.route]
  }
}

resource "terraform_data" "port" {
  for_each = toset(local.ports)

  provisioner "local-exec" {
    command = "echo ${length(terraform_data.server)} ${self.id}"
  }
}

resource "terraform_data" "address" {
  for_each = { for name, service in var.services : name => service if service.is_public }

  lifecycle {
    precondition {
      condition     = length(terraform_data.port) > 0
      error_message = "There is no port."
    }
  }
}

resource "terraform_data" "alarm" {
  count = terraform.workspace == "prod" ? length(terraform_data.server) : 0
}

resource "terraform_data" "member" {
  for_each = toset(flatten([for team in local.teams : try(team.members, [])]))
}
