// JSON.stringify with tokens inside, indentation, a replacer and toJSON, beside Fn.jsonencode.
import { App, Fn, TerraformStack } from "cdktf";
import { Construct } from "constructs";
import { AwsProvider } from "./.gen/providers/aws/provider";
import { DataAwsCallerIdentity } from "./.gen/providers/aws/data-aws-caller-identity";
import { DataAwsIamPolicyDocument } from "./.gen/providers/aws/data-aws-iam-policy-document";
import { EcsTaskDefinition } from "./.gen/providers/aws/ecs-task-definition";
import { IamRole } from "./.gen/providers/aws/iam-role";
import { IamRolePolicy } from "./.gen/providers/aws/iam-role-policy";
import { SqsQueue } from "./.gen/providers/aws/sqs-queue";

class Allow {
  constructor(
    private actions: string[],
    private resource: string,
    private sid?: string,
  ) {}

  toJSON(): object {
    return { Sid: this.sid, Effect: "Allow", Action: this.actions, Resource: this.resource };
  }
}

class WorkerStack extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new AwsProvider(this, "AWS", { region: "us-west-2" });
    const account = new DataAwsCallerIdentity(this, "me").accountId;

    const deadLetters = new SqsQueue(this, "deadLetters");
    const jobs = new SqsQueue(this, "jobs", {
      redrivePolicy: JSON.stringify({ deadLetterTargetArn: deadLetters.arn, maxReceiveCount: 5 }),
    });
    deadLetters.policy = Fn.jsonencode({ Version: "2012-10-17", Statement: [], Id: `${id}-${account}` });

    const trust = new DataAwsIamPolicyDocument(this, "trust", {
      statement: [
        {
          actions: ["sts:AssumeRole"],
          principals: [{ type: "Service", identifiers: ["ecs-tasks.amazonaws.com"] }],
          condition: [{ test: "StringEquals", variable: "aws:SourceAccount", values: [account] }],
        },
      ],
    });
    const role = new IamRole(this, "role", { assumeRolePolicy: trust.json });

    const statements = [
      new Allow(["sqs:ReceiveMessage", "sqs:DeleteMessage"], jobs.arn, "Consume"),
      new Allow(["s3:GetObject"], `arn:aws:s3:::home-${account}/$\${aws:username}/*`),
    ];
    new IamRolePolicy(this, "policy", {
      role: role.id,
      policy: JSON.stringify({ Version: "2012-10-17", Statement: statements }, null, 2),
    });

    const base = { name: "worker", image: "worker:7", cpu: 0.25e3, links: [], labels: {}, user: null, _note: "draft" };
    const container = JSON.parse(JSON.stringify(base));
    container.command = ["sh", "-c", 'echo "ready ✓"\nexec worker'];
    container.environment = [{ name: "QUEUE_URL", value: jobs.url }];

    new EcsTaskDefinition(this, "task", {
      family: base.name,
      taskRoleArn: role.arn,
      memory: "512",
      containerDefinitions: JSON.stringify(
        [container],
        (key, value) => (key.startsWith("_") ? undefined : value),
        "\t",
      ),
    });
  }
}

const app = new App();
new WorkerStack(app, "worker");
app.synth();
