// Servers made in loops, for a provider whose schema Twinform does not have.
import { Construct } from "constructs";
import { App, TerraformOutput, TerraformStack, Token } from "cdktf";
import { ScalewayProvider } from "./.gen/providers/scaleway/provider";
import { InstanceIp } from "./.gen/providers/scaleway/instance-ip";
import { InstanceServer } from "./.gen/providers/scaleway/instance-server";
import { InstanceSecurityGroup } from "./.gen/providers/scaleway/instance-security-group";
import { VpcPrivateNetwork } from "./.gen/providers/scaleway/vpc-private-network";

const MANAGERS = 2;
const WORKERS = 3;

class SwarmStack extends TerraformStack {
  constructor(scope: Construct, name: string) {
    super(scope, name);

    new ScalewayProvider(this, "scaleway", { zone: "fr-par-1", region: "fr-par" });

    const network = new VpcPrivateNetwork(this, "network", { name: `${name}-private` });
    const firewall = new InstanceSecurityGroup(this, "firewall", {
      inboundDefaultPolicy: "drop",
      inboundRule: [22, 443].map((port) => ({ action: "accept", port, ipRange: "0.0.0.0/0" })),
    });

    const managers: InstanceServer[] = [];
    for (let i = 0; i < MANAGERS; i++) {
      // Only the first manager can be reached from outside.
      const ip = i === 0 ? new InstanceIp(this, `manager-ip-${i}`, {}) : undefined;
      managers.push(
        new InstanceServer(this, `manager-${i}`, {
          name: `manager-${i + 1}`,
          type: "DEV1-M",
          image: "ubuntu_jammy",
          ipId: ip ? Token.asString(ip.id) : undefined,
          securityGroupId: firewall.id,
          rootVolume: { sizeInGb: 40, deleteOnTermination: false },
          privateNetwork: [{ pnId: network.id }],
          tags: ["swarm", "manager"],
        }),
      );
    }

    const workers = [];
    for (let i = 1; i <= WORKERS; ++i) {
      const worker = new InstanceServer(this, "worker-" + i, {
        type: i % 2 ? "DEV1-S" : "DEV1-L",
        image: "ubuntu_jammy",
        enableDynamicIp: false,
        userData: { joinAddress: Token.asString(managers[0].privateIp) },
        privateNetwork: [{ pnId: network.id }],
      });
      workers.push(worker);
    }

    new TerraformOutput(this, "entry", { value: managers[0].publicIps.get(0).address });
    new TerraformOutput(this, "manager_ips", { value: managers.map((server) => server.privateIp) });
    workers.map((server, index) => new TerraformOutput(this, `worker_${index}_id`, { value: server.id }));
  }
}

const app = new App();
new SwarmStack(app, "swarm");
app.synth();
