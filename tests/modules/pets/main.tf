# A small module whose project is installed and run as its README says.
resource "random_pet" "dog" {
  length    = 2
  separator = "_"
}

resource "random_id" "tag" {
  byte_length = 4
  prefix      = templatefile("${path.module}/greeting.tftpl", { name = random_pet.dog.id })
}
