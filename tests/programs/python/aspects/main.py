# Aspects that tag, rename and protect what they visit, at several levels of the tree.
import jsii
from cdktn import (
    Annotations,
    App,
    Aspects,
    IAspect,
    TerraformOutput,
    TerraformResource,
    TerraformResourceLifecycle,
    TerraformStack,
)
from constructs import Construct, IConstruct

from imports.aws.provider import AwsProvider
from imports.aws.s3_bucket import S3Bucket
from imports.aws.s3_bucket_policy import S3BucketPolicy
from imports.aws.sqs_queue import SqsQueue


@jsii.implements(IAspect)
class AddTags:
    def __init__(self, **tags: str):
        self.tags = tags

    def visit(self, node: IConstruct) -> None:
        if hasattr(node, "tags_input"):
            node.tags = self.tags | (node.tags_input or {})


@jsii.implements(IAspect)
class PrefixBuckets:
    seen = 0

    def visit(self, node):
        if isinstance(node, S3Bucket) and not node.bucket_input.startswith("delta-"):
            self.seen += 1
            Annotations.of(node).add_info("renamed to follow the convention")
            node.bucket = f"delta-{self.seen}-{node.bucket_input}"


@jsii.implements(IAspect)
class Protect:
    def visit(self, node):
        if TerraformResource.is_terraform_resource(node):
            node.lifecycle = TerraformResourceLifecycle(prevent_destroy=True)


app = App()
stack = TerraformStack(app, "records")
AwsProvider(stack, "aws", region="eu-west-1")
Aspects.of(app).add(AddTags(Company="delta", Tier="standard"))
Aspects.of(stack).add(PrefixBuckets())

vault = Construct(stack, "vault")
for aspect in (AddTags(Tier="critical", Backup="daily"), Protect()):
    Aspects.of(vault).add(aspect)

contracts = S3Bucket(vault, "contracts", bucket="contracts")
S3BucketPolicy(vault, "policy", bucket=contracts.id, policy="{}")
S3Bucket(stack, "exports", bucket="delta-exports", tags={"Tier": "scratch"})
S3Bucket(stack, "uploads", bucket="uploads")
SqsQueue(stack, "changes")

# Aspects have not run yet.
TerraformOutput(stack, "name_before", value=contracts.bucket_input)
app.synth()
