// Deeply nested blocks, and single blocks and block lists that are read back.
import { Construct } from "constructs";
import { App, TerraformOutput, TerraformStack } from "cdktn";
import * as k8s from "./.gen/providers/kubernetes";

interface WebAppOptions {
  readonly namespace: string;
  readonly image: string;
  readonly replicas?: number;
  readonly settings?: Record<string, string>;
}

class WebApp extends Construct {
  readonly service: k8s.serviceV1.ServiceV1;

  constructor(scope: Construct, name: string, options: WebAppOptions) {
    super(scope, name);
    const labels = { "app.kubernetes.io/name": name, releaseTrack: "stable" };
    const metadata = { name, namespace: options.namespace, labels };

    const config = new k8s.configMapV1.ConfigMapV1(this, "config", { metadata, data: options.settings });
    const deployment = new k8s.deploymentV1.DeploymentV1(this, "deployment", {
      metadata,
      spec: {
        replicas: (options.replicas ?? 1).toString(),
        selector: { matchLabels: labels },
        template: {
          metadata: { labels },
          spec: {
            container: [
              {
                name,
                image: options.image,
                port: [{ containerPort: 8080, name: "http" }],
                envFrom: [{ configMapRef: { name: config.metadata.name } }],
                resources: { limits: { cpu: "500m", memory: "256Mi" } },
                livenessProbe: { httpGet: { path: "/healthz", port: "http" }, initialDelaySeconds: 3 },
              },
            ],
          },
        },
      },
      timeouts: { create: "5m" },
    });

    this.service = new k8s.serviceV1.ServiceV1(this, "service", {
      metadata,
      spec: {
        type: "LoadBalancer",
        selector: deployment.spec.template.metadata.labels,
        port: [{ port: 80, targetPort: deployment.spec.template.spec.container.get(0).port.get(0).name }],
      },
    });
  }
}

const app = new App();
const stack = new TerraformStack(app, "cluster");
new k8s.provider.KubernetesProvider(stack, "k8s", { configPath: "~/.kube/config" });
const namespace = new k8s.namespaceV1.NamespaceV1(stack, "ns", { metadata: { name: "web" } }).metadata.name;

const { service } = new WebApp(stack, "gallery", {
  namespace,
  image: "gallery:3",
  replicas: 3,
  settings: { logLevel: "info" },
});
new WebApp(stack, "status", { namespace, image: "status:1" });

new TerraformOutput(stack, "ip", { value: service.status.get(0).loadBalancer.get(0).ingress.get(0).ip });
new TerraformOutput(stack, "node-port", { value: service.spec.port.get(0).nodePort });
app.synth();
