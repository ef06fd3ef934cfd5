// Nested constructs with default props and a subclass of a binding, imported through index files.
import { App, TerraformOutput, TerraformStack } from "cdktn";
import { AwsProvider } from "./.gen/providers/aws/provider";
import Network, { Bucket, naming } from "./lib";

const app = new App();
const stack = new TerraformStack(app, "platform");
new AwsProvider(stack, "aws", { region: "us-east-2" });

const shared = new Network(stack, "shared");
const lab = new Network(stack, "lab", { octet: 42, zones: ["c"], dns: false });
const logs = new Bucket(stack, "logs", naming.bucket("Access Logs"), { versioned: true });
new Bucket(lab, "scratch", naming.bucket("Scratch"));

new TerraformOutput(stack, "subnets", { value: [...shared.subnetIds, ...lab.subnetIds] });
new TerraformOutput(stack, "log-objects", { value: logs.objects("elb/") });
app.synth();
