unit "store" {
  source = "${values.catalog}/plain"
  path   = "store"
}

unit "reader" {
  source = "${values.catalog}/reader"
  path   = "reader"
}
