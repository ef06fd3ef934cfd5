# Escape hatches on resources, providers and the stack, and a resource without a binding.
from cdktn import App, TerraformOutput, TerraformResource, TerraformStack, Token

from imports.aws.dynamodb_table import DynamodbTable
from imports.aws.provider import AwsProvider
from imports.aws.security_group import SecurityGroup

app = App()
stack = TerraformStack(app, "sessions")
AwsProvider(stack, "aws", region="us-west-1").add_override("max_retries", 8)

stack.add_override("terraform.required_version", ">= 1.6")
stack.add_override(path="locals.admin_ports", value=[22, 3389])
stack.add_override("terraform.backend", {"s3": {"bucket": "sessions-state", "key": "main", "region": "us-west-1"}})
stack.add_override("terraform.backend.local", None)

table = DynamodbTable(
    stack,
    "table",
    name="sessions",
    hash_key="id",
    billing_mode="PROVISIONED",
    attribute=[{"name": "id", "type": "S"}],
    tags={"Owner": "identity"},
)
for path, value in {
    "billing_mode": "PAY_PER_REQUEST",
    "tags.costCentre": "4711",
    "point_in_time_recovery.enabled": True,
    "ttl": {"attribute_name": "expires"},
    "ttl.enabled": True,
    "table_class": Token.null_value(),
    "lifecycle.ignore_changes": ["read_capacity", "write_capacity"],
}.items():
    table.add_override(path, value)

bastion = SecurityGroup(stack, "bastion", name="bastion", description="to be dropped")
bastion.add_override("description", None)
bastion.add_override(
    "dynamic.ingress",
    {
        "for_each": "${local.admin_ports}",
        "content": {"from_port": "${ingress.value}", "to_port": "${ingress.value}", "protocol": "tcp"},
    },
)

marker = TerraformResource(stack, "marker", terraform_resource_type="terraform_data")
marker.add_override("input", {"tableArn": table.arn})
TerraformOutput(stack, "marker_id", value=marker.get_string_attribute("id"))

app.synth()
