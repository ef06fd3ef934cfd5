// Lifecycle rules, conditions, explicit dependencies, provisioners and aliased providers.
import { App, Fn, Op, TerraformSelf, TerraformStack } from "cdktn";
import { Construct } from "constructs";
import { DataAwsAmi } from "./.gen/providers/aws/data-aws-ami";
import { Eip } from "./.gen/providers/aws/eip";
import { Instance } from "./.gen/providers/aws/instance";
import { AwsProvider } from "./.gen/providers/aws/provider";
import { NullProvider } from "./.gen/providers/null/provider";
import { Resource as NullResource } from "./.gen/providers/null/resource";

class Relay extends Construct {
  readonly instance: Instance;

  constructor(scope: Construct, id: string, release: NullResource, provider?: AwsProvider) {
    super(scope, id);
    const ami = new DataAwsAmi(this, "ami", {
      provider,
      mostRecent: true,
      owners: ["amazon"],
      filter: [{ name: "name", values: ["al2023-ami-*"] }],
    });

    this.instance = new Instance(this, "instance", {
      provider,
      ami: ami.id,
      instanceType: "t4g.nano",
      lifecycle: {
        createBeforeDestroy: true,
        ignoreChanges: ["ami", 'tags["Patched"]'],
        replaceTriggeredBy: [`${release.terraformResourceType}.${release.friendlyUniqueId}`],
        precondition: [
          { condition: `${Op.eq(ami.architecture, "arm64")}`, errorMessage: "The image must be for ARM." },
        ],
        postcondition: [{ condition: '${self.public_ip != ""}', errorMessage: "A relay needs an address." }],
      },
      connection: { type: "ssh", user: "ec2-user", host: TerraformSelf.getString("public_ip"), bastionPort: 2222 },
      provisioners: [
        { type: "file", content: `region=${provider?.region ?? "home"}\n`, destination: "/tmp/relay.conf" },
        { type: "remote-exec", inline: ["sudo mv /tmp/relay.conf /etc/", "sudo systemctl restart relay"] },
      ],
    });

    new Eip(this, "address", {
      provider,
      instance: this.instance.id,
      dependsOn: [ami, release],
      lifecycle: { preventDestroy: true, ignoreChanges: "all" },
    });
  }
}

const app = new App();
const stack = new TerraformStack(app, "relays");
new NullProvider(stack, "null");
new AwsProvider(stack, "home", { region: "eu-west-1" });
const abroad = ["us-east-1", "ap-south-1"].map(
  (region) =>
    new AwsProvider(stack, region, {
      region,
      alias: region.replace(/-/g, "_"),
      assumeRole: [{ roleArn: "arn:aws:iam::123456789012:role/deploy", sessionName: "relays" }],
    }),
);

const release = new NullResource(stack, "release", { triggers: { version: "4.2.0" } });
const relays = [undefined, ...abroad].map(
  (provider) => new Relay(stack, `relay-${provider?.alias ?? "home"}`, release, provider),
);

new NullResource(stack, "announce", {
  dependsOn: relays.map((relay) => relay.instance),
  provisioners: [
    {
      type: "local-exec",
      command: "./announce",
      workingDir: "scripts",
      environment: {
        relayHosts: Fn.join(
          ",",
          relays.map(({ instance }) => instance.privateIp),
        ),
      },
    },
    { type: "local-exec", when: "destroy", command: "echo gone", interpreter: ["sh", "-c"] },
  ],
});

app.synth();
