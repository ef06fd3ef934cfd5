# Nested blocks as struct classes and as dicts, whose keys follow other rules inside a list.
from cdktn import App, TerraformOutput, TerraformStack
from cdktn_provider_kubernetes import deployment_v1 as deployments
from cdktn_provider_kubernetes.namespace_v1 import NamespaceV1
from cdktn_provider_kubernetes.provider import KubernetesProvider
from cdktn_provider_kubernetes.service_v1 import ServiceV1, ServiceV1Metadata, ServiceV1Spec, ServiceV1SpecPort
from constructs import Construct


class WebApp(Construct):
    def __init__(self, scope, name, *, namespace, image, replicas=1):
        super().__init__(scope, name)
        labels = {"app.kubernetes.io/name": name, "release_track": "stable", "costCentre": "web"}
        metadata = {"name": name, "namespace": namespace, "labels": labels}

        main = deployments.DeploymentV1SpecTemplateSpecContainer(
            name=name,
            image=image,
            image_pull_policy="Always",
            port=[{"containerPort": 8080, "name": "http"}],
            liveness_probe={"http_get": {"path": "/healthz", "port": "http"}, "initial_delay_seconds": 3},
            resources=deployments.DeploymentV1SpecTemplateSpecContainerResources(limits={"memory": "256Mi"}),
        )
        # In a list a dict takes camelCase, so the library drops `working_dir`.
        sidecar = {"name": "logs", "image": "shipper:2", "imagePullPolicy": "Never", "working_dir": "/var/log"}

        deployment = deployments.DeploymentV1(
            self,
            "deployment",
            metadata=metadata,
            wait_for_rollout=False,
            spec={
                "replicas": str(replicas),
                "min_ready_seconds": 10,
                "selector": {"match_labels": labels},
                "template": {
                    "metadata": {"labels": labels},
                    "spec": {"service_account_name": name, "container": [main, sidecar]},
                },
            },
        )

        template = deployment.spec.template
        self.service = ServiceV1(
            self,
            "service",
            metadata=ServiceV1Metadata(**metadata, annotations={"probe": main.liveness_probe.http_get.path}),
            spec=ServiceV1Spec(
                type="LoadBalancer",
                selector=template.metadata.labels,
                port=[ServiceV1SpecPort(port=80, target_port=template.spec.container.get(0).port.get(0).name)],
            ),
        )


app = App()
stack = TerraformStack(app, "cluster")
KubernetesProvider(stack, "k8s", config_path="~/.kube/config")
web = NamespaceV1(stack, "ns", metadata={"generate_name": "web-"})

gallery = WebApp(stack, "gallery", namespace=web.metadata.name, image="gallery:3", replicas=3)
TerraformOutput(stack, "ip", value=gallery.service.status.get(0).load_balancer.get(0).ingress.get(0).ip)
app.synth()
