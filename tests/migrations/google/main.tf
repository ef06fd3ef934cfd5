# A switch that is moved by hand, names that are not known, and a remote backend.

terraform {
  backend "gcs" {
    bucket = "states"
    prefix = "shop/"
  }
}

variable "prefix" {
  type = string
}

resource "random_id" "bucket" {
  byte_length = 4
}

resource "google_storage_bucket" "assets" {
  name     = "assets-${random_id.bucket.hex}"
  location = "EU"
}

resource "google_service_account" "web" {
  account_id = "${var.prefix}-web"
}

resource "google_compute_instance" "web" {
  name         = "web"
  machine_type = "e2-small"

  boot_disk {
    initialize_params {
      image = "debian-cloud/debian-12"
    }
  }

  network_interface {
    network = "default"
  }

  service_account {
    email  = google_service_account.web.email
    scopes = []
  }
}

resource "google_dns_record_set" "www" {
  managed_zone = "shop"
  name         = "www.shop.test."
  type         = "A"
  rrdatas      = [google_compute_instance.web.network_interface[0].network_ip]
}
