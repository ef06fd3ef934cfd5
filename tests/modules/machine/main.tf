# A standard machine, whose callers mostly override only its cores and memory.

terraform {
  required_providers {
    random = { source = "hashicorp/random", configuration_aliases = [random.spare] }
  }
}

module "serial" {
  source = "./serial"
}

resource "random_pet" "this" {
  prefix  = var.name
  length  = var.cores
  keepers = var.tags
}

resource "random_id" "this" {
  for_each    = var.zones
  byte_length = 4
  prefix      = "${var.name}-${each.key}"
  keepers     = { id = var.id }

  lifecycle {
    replace_triggered_by = [random_pet.this.id]
  }
}

resource "random_string" "spare" {
  provider   = random.spare
  length     = 8
  special    = var.is_public
  depends_on = [random_id.this["a"]]
}

resource "local_file" "specification" {
  filename = "specification.json"
  content = jsonencode({
    memory = upper(var.memory)
    serial = module.serial.number
    disks  = var.disks
    place  = [var.labels, var.slot, var.guard]
    large  = [for disk in var.disks : { kind = disk.kind, pet = random_pet.this.id } if disk.size_gb > 10]
    banner = "%{if var.cores > 1}Many%{endif} cores"
  })
}

resource "terraform_data" "secret" {
  input            = var.password
  triggers_replace = var.tags
}

moved {
  from = random_pet.former
  to   = random_pet.this
}

check "named" {
  assert {
    condition     = length(random_pet.this.id) > 0
    error_message = "%{if var.cores > 1}This%{endif} ${var.name} has no pet."
  }
}

output "pet" {
  description = "The machine's pet name."
  value       = random_pet.this.id
}

output "node" {
  value = { for zone, id in random_id.this : zone => id.hex if zone != "" }
}

output "url" {
  value = "https://${random_pet.this.id}"
}
