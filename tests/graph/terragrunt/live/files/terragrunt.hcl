locals {
  hcl   = jsondecode(read_tfvars_file("settings.tfvars"))
  json  = jsondecode(read_tfvars_file(mark_as_read("settings.tfvars.json")))
  units = fileset(get_terragrunt_dir(), "../services/*/terragrunt.hcl")
}

dependencies {
  paths = concat(
    ["../${local.hcl.needs.first}", templatefile("path.tftpl", { name = local.json.needs })],
    [for file in local.units : dirname(file)],
    [for file in fileset("absent", "*") : file],
    [try(file("absent.txt"), "../dns")],
    constraint_check("1.4.0", "~> 1.2") ? ["../excluded"] : [],
  )
}
