# Context from cdktf.json and the app, and look-ups in the construct tree.
from cdktn import App, TerraformOutput, TerraformResource, TerraformStack
from constructs import Construct

from imports.aws.cloudwatch_log_group import CloudwatchLogGroup
from imports.aws.kms_key import KmsKey
from imports.aws.provider import AwsProvider


class ServiceLogs(Construct):
    def __init__(self, scope: Construct, id: str):
        super().__init__(scope, id)
        context = self.node.try_get_context
        days = context("retention")[context("stage")]
        CloudwatchLogGroup(
            self,
            "group",
            name=f"/{self.node.path}",
            retention_in_days=days,
            kms_key_id=self._shared_key().arn,
            tags={"owner": context("owner"), "parent": self.node.scope.node.id, "kept": f"{days} days"},
        )

    def _shared_key(self) -> KmsKey:
        stack = TerraformStack.of(self)
        if (key := stack.node.try_find_child("log-key")) is None:
            key = KmsKey(stack, "log-key", enable_key_rotation=True)
        return key


# cdktf.json wins over the app's own context.
app = App(context={"stage": "live", "owner": "platform"})
stack = TerraformStack(app, "logs-" + app.node.try_get_context("stage"))
AwsProvider(stack, "aws", region=stack.node.try_get_context("region") or "eu-south-1")

storefront = Construct(stack, "storefront")
storefront.node.set_context("owner", "web")
for service in app.node.get_context("services"):
    ServiceLogs(storefront, service)
audit = ServiceLogs(stack, "audit")

resources = [child for child in stack.node.find_all() if isinstance(child, TerraformResource)]
inventory = {
    "resources": [f"{r.terraform_resource_type}.{r.friendly_unique_id}" for r in resources],
    "children": [child.node.id for child in stack.node.children],
    "cart": storefront.node.find_child("cart").node.path,
    "ancestors": [scope.node.id for scope in audit.node.scopes],
    "suffix": audit.node.addr[-8:],
}
TerraformOutput(stack, "inventory", value=inventory)

app.synth()
