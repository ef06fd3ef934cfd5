// for_each over lists, maps and other resources, dynamic blocks and for expressions.
import {
  App,
  Fn,
  TerraformIterator,
  TerraformLocal,
  TerraformOutput,
  TerraformStack,
  TerraformVariable,
  Token,
} from "cdktn";
import { Construct } from "constructs";
import { AcmCertificate } from "./.gen/providers/aws/acm-certificate";
import { EcrLifecyclePolicy } from "./.gen/providers/aws/ecr-lifecycle-policy";
import { EcrRepository } from "./.gen/providers/aws/ecr-repository";
import { AwsProvider } from "./.gen/providers/aws/provider";
import { Route53Record } from "./.gen/providers/aws/route53-record";
import { SecurityGroup } from "./.gen/providers/aws/security-group";
import { SqsQueue } from "./.gen/providers/aws/sqs-queue";

class Registry extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new AwsProvider(this, "aws", { region: "eu-central-1" });
    this.repositories();
    this.queues();
    this.firewall();
    this.certificate();
  }

  private repositories(): void {
    const names = TerraformIterator.fromList(["api", "web"]);
    const repositories = new EcrRepository(this, "repository", { forEach: names, name: `team/${names.value}` });

    const each = TerraformIterator.fromResources(repositories);
    new EcrLifecyclePolicy(this, "expiry", {
      forEach: each,
      repository: each.getString("name"),
      policy: JSON.stringify({ rules: [{ rulePriority: 1, description: `expire ${each.key}` }] }),
    });
    new TerraformOutput(this, "urls", { value: each.pluckProperty("repository_url") });
  }

  private queues(): void {
    const queues = TerraformIterator.fromMap({
      mail: { delay: 0, fifo: false, tags: { tier: "low" } },
      orders: { delay: 15, fifo: false, tags: { tier: "high" } },
    });
    new SqsQueue(this, "queue", {
      forEach: queues,
      name: Fn.lower(queues.key),
      delaySeconds: queues.getNumber("delay"),
      fifoQueue: queues.getBoolean("fifo"),
      tags: queues.getStringMap("tags"),
    });
    new TerraformLocal(this, "queue_facts", {
      names: queues.keys(),
      settings: queues.values(),
      slow: queues.forExpressionForList("val.delay > 10"),
      delays: queues.forExpressionForMap("upper(key)", "val.delay"),
    });
  }

  private firewall(): void {
    const ports = new TerraformVariable(this, "ports", { type: "list(number)", default: [80, 443] });
    const port = TerraformIterator.fromList(Token.asNumberList(ports.value));
    new SecurityGroup(this, "firewall", {
      ingress: port.dynamic({
        from_port: port.value,
        to_port: port.value,
        protocol: "tcp",
        cidr_blocks: ["10.0.0.0/8"],
      }),
    });
  }

  private certificate(): void {
    const certificate = new AcmCertificate(this, "certificate", {
      domainName: "registry.example.com",
      validationMethod: "DNS",
    });
    const options = TerraformIterator.fromComplexList(certificate.domainValidationOptions, "domain_name");
    new Route53Record(this, "proof", {
      forEach: options,
      zoneId: "Z0000EXAMPLE",
      name: options.getString("resource_record_name"),
      type: options.getString("resource_record_type"),
      records: [options.getString("resource_record_value")],
      ttl: 60,
    });
  }
}

const app = new App();
new Registry(app, "registry");
app.synth();
