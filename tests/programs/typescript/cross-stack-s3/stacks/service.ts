import { Construct } from "constructs";
import { Lb } from "@cdktf/provider-aws/lib/lb";
import { SecurityGroup } from "@cdktf/provider-aws/lib/security-group";
import { Vpc } from "@cdktf/provider-aws/lib/vpc";
import BaseStack, { Environment } from "./base";

export class ServiceStack extends BaseStack {
  constructor(scope: Construct, environment: Environment, network: { vpc: Vpc; subnetIds: string[] }) {
    super(scope, "service", environment);
    const group = new SecurityGroup(this, "sg", {
      vpcId: network.vpc.id,
      ingress: [{ protocol: "tcp", fromPort: 443, toPort: 443, cidrBlocks: [network.vpc.cidrBlock] }],
      egress: [{ protocol: "-1", fromPort: 0, toPort: 0, selfAttribute: true }],
    });
    new Lb(this, "lb", { internal: true, subnets: network.subnetIds, securityGroups: [group.id] });
  }
}
