// Subnets carved out with while, do-while, labelled loops, a generator and bit arithmetic.
import { App, TerraformOutput, TerraformStack } from "cdktn";
import { Construct } from "constructs";
import * as aws from "./.gen/providers/aws";

const toNumber = (ip: string): number => ip.split(".").reduce((sum, part) => (sum << 8) + parseInt(part, 10), 0) >>> 0;
const toDotted = (n: number): string => [24, 16, 8, 0].map((shift) => (n >>> shift) & 0xff).join(".");

function prefixFor(hosts: number): number {
  let bits = 4;
  while (2 ** bits - 5 < hosts) bits++;
  return 32 - bits;
}

function* zones(region: string, count: number): Generator<string> {
  for (let i = 0; i < count; i += 1) yield region + String.fromCharCode("a".charCodeAt(0) + i);
}

class AddressPlan extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new aws.provider.AwsProvider(this, "aws", { region: "eu-north-1" });
    const vpc = new aws.vpc.Vpc(this, "vpc", { cidrBlock: "172.20.0.0/16" });

    const tiers: [string, number][] = [
      ["app", 1_000],
      ["legacy", 0],
      ["data", 200],
      ["edge", 20],
      ["spare", 10],
    ];
    let next = toNumber("172.20.0.0");
    let made = 0;

    tiers: for (const [tier, hosts] of tiers) {
      if (!hosts) continue;
      for (const zone of zones("eu-north-1", 3)) {
        if (tier === "data" && zone.endsWith("c")) continue tiers;
        if (made >= 7) break tiers;
        const prefix = prefixFor(hosts);
        new aws.subnet.Subnet(this, `${tier}-${zone.slice(-1)}`, {
          vpcId: vpc.id,
          availabilityZone: zone,
          cidrBlock: `${toDotted(next)}/${prefix}`,
          mapPublicIpOnLaunch: tier == "edge",
          tags: { Index: String(++made).padStart(3, "0") },
        });
        next += 1 << (32 - prefix);
      }
    }

    const backoff = [];
    let delay = 0.1;
    do {
      backoff.push(delay);
      delay *= 3;
    } while (delay < 5);

    const used = (next - toNumber("172.20.0.0")) / 65536;
    new TerraformOutput(this, "usage", {
      value: {
        percent: `${(used * 100).toFixed(1)}%`,
        rounded: [Math.round(used * 100), Math.ceil(used), Math.floor(-used), Math.max(...backoff), -7 % 3],
        next: "0x" + next.toString(16).toUpperCase(),
        backoff,
      },
    });
  }
}

const app = new App();
new AddressPlan(app, "addresses");
app.synth();
