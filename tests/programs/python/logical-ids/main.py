# Hashed, cleaned, overridden and static logical IDs.
from cdktn import App, TerraformLocal, TerraformOutput, TerraformStack, TerraformVariable
from cdktn_provider_random import pet, provider, string_resource
from constructs import Construct


def nest(scope, *ids):
    return nest(Construct(scope, ids[0]), *ids[1:]) if ids else scope


class Credentials(Construct):
    def __init__(self, scope, name):
        super().__init__(scope, name)
        length = TerraformVariable(self, "length", type="number", default=24)
        secret = string_resource.StringResource(self, "Resource", length=length.number_value, min_upper=2)
        login = TerraformLocal(self, "login", f"{name}:{secret.result}")
        TerraformOutput(self, "hashed", value=login.as_string)
        TerraformOutput(self, f"{name}_login", value=login.expression, static_id=True)


app = App()
stack = TerraformStack(app, "ids")
provider.RandomProvider(stack, "random")

for *parents, name in [
    ["front door.v2"],
    ["blue/green"],
    ["wrapper", "Default"],
    ["Default", "inner", "pet"],
    ["house_pet", "pet"],
    ["same", "same", "same"],
    ["zürich", "floor #3", "desk-1"],
    ["long" * 40, "wide" * 30, "end"],
]:
    pet.Pet(nest(stack, *parents), name)

Credentials(stack, "reader")
Credentials(nest(stack, "admin"), "writer")

# The reference is made before the name changes.
kept = pet.Pet(nest(stack, "migrated"), "pet")
TerraformOutput(stack, "kept", value=kept.id).override_logical_id("kept_name")
kept.override_logical_id("original_name")

restored = pet.Pet(nest(stack, "undone"), "pet")
restored.override_logical_id("mistake")
restored.reset_override_logical_id()

app.synth()
