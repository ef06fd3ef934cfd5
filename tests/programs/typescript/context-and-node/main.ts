// Context from cdktf.json and the app, look-ups in the construct tree, and tsconfig paths.
import { App, TerraformOutput, TerraformResource, TerraformStack } from "cdktn";
import { Construct } from "constructs";
import { AwsProvider } from "@gen/aws/provider";
import { ServiceLogs } from "@lib/service-logs";

// cdktf.json wins over the app's own context.
const app = new App({ context: { stage: "live", owner: "platform" } });
const stack = new TerraformStack(app, `logs-${app.node.tryGetContext("stage")}`);
new AwsProvider(stack, "aws", { region: stack.node.tryGetContext("region") ?? "eu-south-1" });

const storefront = new Construct(stack, "storefront");
storefront.node.setContext("owner", "web");
for (const service of app.node.getContext("services") as string[]) new ServiceLogs(storefront, service);
const audit = new ServiceLogs(stack, "audit");
new ServiceLogs(stack, "retired");
stack.node.tryRemoveChild("retired");

const resources = stack.node.findAll().filter(TerraformResource.isTerraformResource);

new TerraformOutput(stack, "inventory", {
  value: {
    resources: resources.map((resource) => `${resource.terraformResourceType}.${resource.friendlyUniqueId}`),
    children: stack.node.children.map((child) => child.node.id),
    cart: storefront.node.findChild("cart").node.path,
    hasSearch: storefront.node.tryFindChild("search") !== undefined,
    ancestors: audit.node.scopes.map(({ node }) => node.id),
    address: audit.node.addr,
  },
});

app.synth();
