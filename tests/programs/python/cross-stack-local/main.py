# Strings, lists, numbers and maps passed between stacks that keep their state locally.
from cdktn import App, Fn, LocalBackend, TerraformLocal, TerraformOutput, TerraformStack
from cdktn_provider_null.provider import NullProvider
from cdktn_provider_null.resource import Resource
from cdktn_provider_random.integer import Integer
from cdktn_provider_random.pet import Pet
from cdktn_provider_random.provider import RandomProvider
from cdktn_provider_random.shuffle import Shuffle
from constructs import Construct


class Seeds(TerraformStack):
    def __init__(self, scope, id):
        super().__init__(scope, id)
        RandomProvider(self, "random")
        self.pet = Pet(Construct(self, "naming"), "pet", keepers={"generation": "2"})
        self.port = Integer(self, "port", min=2000, max=3000).result
        self.zones = Shuffle(self, "zones", input=list("abc")).result
        self.domain = TerraformLocal(self, "domain", f"{self.pet.id}.internal")


class Placement(TerraformStack):
    def __init__(self, scope, id, *, zones, pet, lowest_port):
        super().__init__(scope, id)
        LocalBackend(self, path="state/placement.tfstate")
        RandomProvider(self, "random")
        self.order = Shuffle(self, "order", input=zones, seed=pet.id, keepers=pet.keepers)
        self.admin = Integer(self, "admin_port", min=lowest_port, max=4000)


class Rollout(TerraformStack):
    def __init__(self, scope, id, seeds: Seeds, placement: Placement):
        super().__init__(scope, id)
        NullProvider(self, "null")
        triggers = {
            "url": f"http://{seeds.domain.as_string}:{placement.admin.result}/",
            "zone": Fn.element(placement.order.result, 0),
            "all": Fn.join("+", seeds.zones),
        }
        Resource(self, "announce", triggers=triggers)
        TerraformOutput(self, "port", value=seeds.port)


app = App()
seeds = Seeds(app, "seeds")
placement = Placement(app, "placement", zones=seeds.zones, pet=seeds.pet, lowest_port=seeds.port)
Rollout(app, "rollout", seeds, placement)
app.synth()
