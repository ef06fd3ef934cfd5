zones     = ["a", "b", "c"]
servers   = 3
is_public = true
