// Supplied environment variables choose names, counts and whole resources.
import { App, S3Backend, TerraformStack } from "cdktn";
import { Construct } from "constructs";
import { AwsProvider } from "@cdktn/provider-aws/lib/provider";
import { SnsTopic } from "@cdktn/provider-aws/lib/sns-topic";
import { SnsTopicSubscription } from "@cdktn/provider-aws/lib/sns-topic-subscription";
import { SqsQueue } from "@cdktn/provider-aws/lib/sqs-queue";

function required(name: string): string {
  const value = process.env[name];
  if (!value) {
    throw new Error(`${name} must be set`);
  }
  return value;
}

const { STAGE = "dev", FEATURES } = process.env;
const region = process.env.DEPLOY_REGION ?? "us-east-1";
const email = process.env["ALERT_EMAIL"] || "oncall@example.com";

class Alerts extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new AwsProvider(this, "aws", { region });
    if (process.env.DRY_RUN !== "true") {
      new S3Backend(this, { bucket: "alerts-state", key: `${STAGE}/terraform.tfstate`, region, encrypt: true });
    }

    const { arn: topicArn } = new SnsTopic(this, "topic", { name: `alerts-${STAGE}` });
    new SnsTopicSubscription(this, "mail", { topicArn, protocol: "email", endpoint: email });
    new SnsTopicSubscription(this, "hook", {
      topicArn,
      protocol: "https",
      endpoint: `https://hooks.example.com/${required("WEBHOOK_TOKEN")}`,
    });

    for (const feature of FEATURES?.split(",").map((name) => name.trim()) ?? []) {
      for (const shard of Array(Number(required("REPLICAS"))).keys()) {
        new SqsQueue(this, `${feature}-${shard}`, { name: [STAGE, feature, shard].join("_") });
      }
    }
  }
}

async function main(): Promise<void> {
  const app = new App();
  const [name] = await Promise.all([stackName()]);
  new Alerts(app, name);
  console.log(`synthesizing ${name}`);
  app.synth();
}

async function stackName(): Promise<string> {
  return `alerts-${STAGE}`;
}

main().catch((error) => {
  console.error(error);
  process.exit(1);
});
