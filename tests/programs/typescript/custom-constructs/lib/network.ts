import { Construct } from "constructs";
import { Subnet } from "../.gen/providers/aws/subnet";
import { Vpc } from "../.gen/providers/aws/vpc";

export interface NetworkProps {
  octet?: number;
  zones?: string[];
  dns?: boolean;
}

export class Network extends Construct {
  public readonly subnetIds: string[] = [];

  constructor(scope: Construct, id: string, { octet = 0, zones = ["a", "b"], dns = true }: NetworkProps = {}) {
    super(scope, id);

    const { id: vpcId } = new Vpc(this, "vpc", { cidrBlock: `10.${octet}.0.0/16`, enableDnsHostnames: dns });

    zones.forEach((zone, i) => {
      const subnet = new Subnet(this, `subnet-${zone}`, {
        vpcId,
        availabilityZone: `us-east-2${zone}`,
        cidrBlock: `10.${octet}.${i * 16}.0/20`,
      });
      this.subnetIds.push(subnet.id);
    });
  }
}
