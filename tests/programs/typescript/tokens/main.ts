// String, number, list and map tokens, their conversions, lazy values and raw expressions.
import { App, Fn, Lazy, TerraformOutput, TerraformStack, TerraformVariable, Token, ref } from "cdktn";
import { Construct } from "constructs";
import { AcmCertificate } from "./.gen/providers/aws/acm-certificate";
import { DataAwsAvailabilityZones } from "./.gen/providers/aws/data-aws-availability-zones";
import { LbTargetGroup } from "./.gen/providers/aws/lb-target-group";
import { AwsProvider } from "./.gen/providers/aws/provider";
import { Route53Record } from "./.gen/providers/aws/route53-record";

const shorten = (name: string): string => (Token.isUnresolved(name) ? Fn.substr(name, 0, 6) : name.slice(0, 6));

class Edge extends TerraformStack {
  private readonly aliases: string[] = [];

  constructor(scope: Construct, id: string) {
    super(scope, id);
    new AwsProvider(this, "aws", { region: "us-east-1" });
    const settings = new TerraformVariable(this, "settings", { type: "any" });
    const zones = new DataAwsAvailabilityZones(this, "available", { state: "available" });

    const certificate = new AcmCertificate(this, "certificate", {
      domainName: "example.com",
      validationMethod: "DNS",
      subjectAlternativeNames: Lazy.listValue({ produce: () => this.aliases }),
      tags: { Aliases: Lazy.stringValue({ produce: () => `${this.aliases.length} names` }) },
    });
    const option = certificate.domainValidationOptions.get(0);
    new Route53Record(this, "proof", {
      zoneId: Token.asString(Fn.lookup(settings.value, "zone")),
      name: option.resourceRecordName,
      type: option.resourceRecordType,
      records: [option.resourceRecordValue],
      ttl: Token.asNumber(Fn.lookupNested(settings.value, ["dns", "ttl"])),
    });

    const [first, second] = ["checkout", certificate.id].map(
      (name, n) =>
        new LbTargetGroup(this, `targets-${n}`, {
          namePrefix: shorten(name),
          port: Token.asNumber("${var.settings.port}"),
          protocol: "HTTP",
          vpcId: "${var.settings.vpc}",
          slowStart: Token.asNumber(Token.nullValue()),
          tags: Token.asStringMap(Fn.lookup(settings.value, "tags", { team: "edge" })),
        }),
    );

    const outputs = {
      address: "port " + first.port + " of " + first.arn,
      port: second.port,
      portText: Token.asString(second.port),
      zones: zones.names,
      zoneCount: Fn.lengthOf(zones.names),
      // A list token is an array of one marker.
      hostLength: zones.names.length,
      inside: `\${upper(${first.name})}-\${terraform.workspace}`,
      team: Fn.lookup(first.tagsAll, "team"),
      status: certificate.getStringAttribute("status"),
      whole: certificate.domainValidationOptions,
      attribute: first.interpolationForAttribute("arn_suffix"),
      folder: ref("path.module"),
      names: Token.asList(Fn.lookup(settings.value, "names")),
    };
    for (const [name, value] of Object.entries(outputs)) new TerraformOutput(this, name, { value });
  }

  addAlias(host: string): this {
    this.aliases.push(`${host}.example.com`);
    return this;
  }
}

const app = new App();
new Edge(app, "edge").addAlias("www").addAlias("shop");
app.synth();
