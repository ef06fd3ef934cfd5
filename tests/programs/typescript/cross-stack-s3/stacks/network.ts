import { Fn } from "cdktf";
import { Construct } from "constructs";
import { subnet, vpc } from "@cdktf/provider-aws";
import BaseStack, { Environment } from "./base";

export class NetworkStack extends BaseStack {
  readonly vpc: vpc.Vpc;
  readonly subnetIds: string[];

  constructor(scope: Construct, environment: Environment) {
    super(scope, "network", environment);
    this.vpc = new vpc.Vpc(this, "vpc", { cidrBlock: environment.cidr });
    this.subnetIds = [0, 1].map(
      (n) =>
        new subnet.Subnet(this, `subnet${n}`, {
          vpcId: this.vpc.id,
          cidrBlock: Fn.cidrsubnet(this.vpc.cidrBlock, 8, n),
        }).id,
    );
  }
}
