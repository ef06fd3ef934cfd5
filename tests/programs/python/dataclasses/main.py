# Dataclasses, named tuples and typed dicts describe containers.
from dataclasses import asdict, dataclass, field, replace
from typing import NamedTuple, TypedDict

from cdktn import App, TerraformOutput, TerraformStack
from cdktn_provider_docker import container, image, provider


class Port(NamedTuple):
    internal: int
    external: int | None = None


class Health(TypedDict, total=False):
    test: list[str]
    start_period: str


@dataclass(frozen=True, kw_only=True)
class Limits:
    memory: int = 256
    cpu_shares: int = 512


@dataclass
class Service:
    name: str
    image: str
    ports: list[Port] = field(default_factory=list)
    env: dict[str, str] = field(default_factory=lambda: {"TZ": "UTC"})
    limits: Limits = Limits()
    health: Health | None = None
    hostname: str = field(init=False)

    def __post_init__(self):
        self.hostname = f"{self.name}.internal"
        if ":" not in self.image:
            self.image += ":latest"

    @property
    def variables(self):
        return [f"{key}={value}" for key, value in sorted(self.env.items())]


@dataclass
class Database(Service):
    volume: str = "/var/lib/data"


class Workbench(TerraformStack):
    def __init__(self, scope, id, *services: Service):
        super().__init__(scope, id)
        provider.DockerProvider(self, "docker")

        for service in services:
            pulled = image.Image(self, f"{service.name}_image", name=service.image, keep_locally=True)
            volume = getattr(service, "volume", None)
            container.Container(
                self,
                service.name,
                name=service.name,
                hostname=service.hostname,
                image=pulled.image_id,
                env=service.variables,
                ports=[
                    container.ContainerPorts(internal=inner, external=outer or inner) for inner, outer in service.ports
                ],
                healthcheck=service.health,
                volumes=volume and [container.ContainerVolumes(container_path=volume, volume_name=service.name)],
                **asdict(service.limits),
            )


proxy = Service("proxy", "nginx:1.27", [Port(80, 8080), Port(internal=443)])
canary = replace(proxy, name="canary", ports=[proxy.ports[0]._replace(external=8081)], limits=Limits(memory=64))
db = Database("db", "postgres", health=Health(test=["CMD", "pg_isready"], start_period="10s"))
db.env["PGPORT"] = "5432"

app = App()
stack = Workbench(app, "workbench", proxy, canary, db)
TerraformOutput(stack, "limits", value=[repr(canary.limits), db.limits == Limits(), proxy.ports[0]._asdict()])
app.synth()
