// A CDKTF program on its way back to HCL. It is read, never run.
import { App, S3Backend, TerraformOutput, TerraformStack } from "cdktf";
import { AwsProvider } from "@cdktf/provider-aws/lib/provider";
import { SnsTopic } from "@cdktf/provider-aws/lib/sns-topic";
import { SsmParameter } from "@cdktf/provider-aws/lib/ssm-parameter";
import { Construct } from "constructs";
import { WorkQueue } from "./work-queue";

class Orders extends TerraformStack {
  constructor(scope: Construct, stage: string) {
    super(scope, stage);

    const region = "eu-west-1";
    new AwsProvider(this, "aws", { region });
    new S3Backend(this, { bucket: "example-state", key: stage, region });

    const alerts = new SnsTopic(this, "alerts", { name: `${stage}-alerts` });
    for (const job of ["billing", "shipping"]) {
      const { queue } = new WorkQueue(this, job, {
        name: `${stage}-${job}`,
        alerts,
        attempts: job === "billing" ? 10 : undefined,
      });
      new TerraformOutput(this, `${job}_url`, { value: queue.url });
    }

    // A value from the environment becomes a variable.
    new SsmParameter(this, "payment_token", {
      name: `/${stage}/payment-token`,
      type: "SecureString",
      value: process.env.PAYMENT_TOKEN,
    });
  }
}

const app = new App();
new Orders(app, "staging");
new Orders(app, "production");
app.synth();
