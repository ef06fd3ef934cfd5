variable "name" {
  type        = string
  description = "What the machine is called. Neither */ nor \"\"\" ends this text."

  validation {
    condition     = can(regex("^[a-z\\d-]+$", var.name))
    error_message = "Use lower case, not \"${var.name}\"."
  }
}

variable "cores" {
  type    = number
  default = 2

  validation {
    condition     = var.cores > 0 && var.cores <= 64
    error_message = "Give 1 to 64 cores."
  }
}

# Quotes, a backslash and an escaped interpolation must reach a function unchanged.
variable "memory" {
  default = "4 \"GiB\" \\ $${x}"
}

variable "id" {
  type    = string
  default = null
}

variable "is_public" {
  type    = bool
  default = false
}

variable "tags" {
  type    = map(string)
  default = { CostCenter = 42 }
}

variable "zones" {
  type    = set(string)
  default = ["b", "a", "b"]
}

variable "password" {
  type      = string
  default   = "not-a-secret"
  sensitive = true
}

variable "disks" {
  type = list(object({
    size_gb = number # In gibibytes
    kind    = optional(string, "ssd")
    from    = optional(object({ snapshot-id = string, keep = optional(bool) }))
  }))
  default = [{ size_gb = 10 }, { size_gb = "20", from = { snapshot-id = "s" } }]
}

variable "labels" {
  type     = map(any)
  default  = { rack = 1, hall = "x" }
  nullable = false
}

variable "slot" {
  type    = tuple([string])
  default = [1]
}

variable "guard" {
  type    = object({ is_locked = optional(bool, true), ports = optional(list(number), [22]) })
  default = { is_locked = null, ports = null }
}
