// Escape hatches on resources, providers and the stack, and a resource without a binding.
import { App, TerraformOutput, TerraformResource, TerraformStack } from "cdktn";
import { DynamodbTable } from "./.gen/providers/aws/dynamodb-table";
import { AwsProvider } from "./.gen/providers/aws/provider";
import { SecurityGroup } from "./.gen/providers/aws/security-group";

const app = new App();
const stack = new TerraformStack(app, "sessions");
const aws = new AwsProvider(stack, "aws", { region: "us-west-1" });
aws.addOverride("max_retries", 8);

stack.addOverride("terraform.required_version", ">= 1.6");
stack.addOverride("locals.admin_ports", [22, 3389]);
stack.addOverride("removed", [{ from: "aws_dynamodb_table.old", lifecycle: { destroy: false } }]);

const table = new DynamodbTable(stack, "table", {
  name: "sessions",
  hashKey: "id",
  billingMode: "PROVISIONED",
  attribute: [{ name: "id", type: "S" }],
  tags: { Owner: "identity" },
});
table.addOverride("billing_mode", "PAY_PER_REQUEST");
table.addOverride("tags.costCentre", "4711");
table.addOverride("point_in_time_recovery.enabled", true);
table.addOverride("ttl", { attribute_name: "expires" });
table.addOverride("ttl.enabled", true);
table.addOverride("lifecycle.ignore_changes", ["read_capacity", "write_capacity"]);

const bastion = new SecurityGroup(stack, "bastion", { name: "bastion", description: "to be dropped" });
bastion.addOverride("description", undefined);
bastion.addOverride("tags", { Table: table.name });
bastion.addOverride("dynamic.ingress", {
  for_each: "${local.admin_ports}",
  content: { from_port: "${ingress.value}", to_port: "${ingress.value}", protocol: "tcp" },
});

const marker = new TerraformResource(stack, "marker", { terraformResourceType: "terraform_data" });
marker.addOverride("input", { tableArn: table.arn });

const output = new TerraformOutput(stack, "marker-id", { value: marker.getStringAttribute("id") });
output.addOverride("description", "Changes with the table");

app.synth();
