resource "random_integer" "serial" {
  min = 1
  max = 1000
}

output "number" {
  value = random_integer.serial.result
}
