# Nested blocks become typed objects, and the labels that tie the parts together are written once.

terraform {
  required_providers {
    kubernetes = {
      source = "hashicorp/kubernetes"
    }
  }
}

provider "kubernetes" {
  config_path = "~/.kube/config"
}

locals {
  labels = { app = "storefront" }
}

resource "kubernetes_deployment_v1" "storefront" {
  metadata {
    name = "storefront"
  }

  spec {
    replicas = 3

    selector {
      match_labels = local.labels
    }

    template {
      metadata {
        labels = local.labels
      }

      spec {
        container {
          name  = "web"
          image = "nginx:1.28"

          port {
            container_port = 80
          }
        }
      }
    }
  }
}

resource "kubernetes_service_v1" "storefront" {
  metadata {
    name = "storefront"
  }

  spec {
    selector = local.labels

    port {
      port = 80
    }
  }

  depends_on = [kubernetes_deployment_v1.storefront]
}
