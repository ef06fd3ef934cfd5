needs = { first = "queue" }
