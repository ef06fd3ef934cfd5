import { TerraformStack } from "cdktn";
import { Construct } from "constructs";
import { CloudwatchLogGroup } from "@gen/aws/cloudwatch-log-group";
import { KmsKey } from "@gen/aws/kms-key";

export class ServiceLogs extends Construct {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    const stage = this.node.tryGetContext("stage");

    new CloudwatchLogGroup(this, "group", {
      name: `/${this.node.path}`,
      retentionInDays: this.node.tryGetContext("retention")[stage],
      kmsKeyId: this.sharedKey().arn,
      tags: { owner: this.node.tryGetContext("owner"), parent: this.node.scope?.node.id ?? "none" },
    });
  }

  private sharedKey(): KmsKey {
    const stack = TerraformStack.of(this);
    return (stack.node.tryFindChild("log-key") as KmsKey) ?? new KmsKey(stack, "log-key", { enableKeyRotation: true });
  }
}
