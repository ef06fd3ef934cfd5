// The same stacks for each environment, joined by references through S3 state.
import { App } from "cdktf";
import { NetworkStack, ServiceStack } from "./stacks";

const app = new App();

[
  { name: "test", region: "eu-west-1", cidr: "10.1.0.0/16" },
  { name: "live", region: "eu-west-2", cidr: "10.2.0.0/16", lockTable: "locks" },
].forEach((environment) => {
  const network = new NetworkStack(app, environment);
  const service = new ServiceStack(app, environment, { vpc: network.vpc, subnetIds: network.subnetIds });
  service.addDependency(network);
});

app.synth();
