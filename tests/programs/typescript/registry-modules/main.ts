// Modules from a registry and from Git, with providers, for_each and typed outputs.
import { App, Fn, TerraformHclModule, TerraformIterator, TerraformOutput, TerraformStack } from "cdktn";
import { Construct } from "constructs";
import { DbSubnetGroup } from "./.gen/providers/aws/db-subnet-group";
import { AwsProvider } from "./.gen/providers/aws/provider";

class Landing extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    const main = new AwsProvider(this, "main", { region: "eu-west-1" });
    const replica = new AwsProvider(this, "replica", { region: "eu-north-1", alias: "replica" });

    const network = new TerraformHclModule(this, "network", {
      source: "terraform-aws-modules/vpc/aws",
      version: "~> 5.8",
      variables: {
        name: id,
        cidr: "10.8.0.0/16",
        private_subnets: [1, 2].map((n) => `10.8.${n}.0/24`),
        tags: { managedBy: "cdktn" },
      },
      providers: [main],
    });
    network.set("enable_nat_gateway", true);

    const subnets = new DbSubnetGroup(this, "subnets", {
      subnetIds: network.getList("private_subnets"),
      dependsOn: [network],
    });

    const teams = TerraformIterator.fromList(["risk", "growth"]);
    new TerraformHclModule(new Construct(this, "teams"), "vault", {
      source: "git::https://git.example.com/infra/vault.git//backup?ref=v3",
      forEach: teams,
      dependsOn: [subnets],
      providers: [main, { provider: replica, moduleAlias: "destination" }],
      variables: { team: teams.value, vpcId: network.getString("vpc_id") },
    });

    new TerraformOutput(this, "nat", { value: Fn.element(network.get("nat_public_ips"), 0) });
    new TerraformOutput(this, "owner", { value: network.getNumber("vpc_owner_id") });
    new TerraformOutput(this, "dns", { value: network.getBoolean("vpc_enable_dns_support") });
  }
}

const app = new App();
new Landing(app, "landing");
app.synth();
