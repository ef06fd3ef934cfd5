// Aspects that tag, rename and protect what they visit, at several levels of the tree.
import { Annotations, App, Aspects, IAspect, TerraformOutput, TerraformResource, TerraformStack } from "cdktn";
import { Construct, IConstruct } from "constructs";
import { AwsProvider } from "./.gen/providers/aws/provider";
import { S3Bucket } from "./.gen/providers/aws/s3-bucket";
import { S3BucketPolicy } from "./.gen/providers/aws/s3-bucket-policy";
import { SqsQueue } from "./.gen/providers/aws/sqs-queue";

type Taggable = IConstruct & { tags?: Record<string, string>; tagsInput?: Record<string, string> };

function isTaggable(node: IConstruct): node is Taggable {
  return "tags" in node && "tagsInput" in node;
}

class AddTags implements IAspect {
  constructor(private tags: Record<string, string>) {}

  visit(node: IConstruct): void {
    if (isTaggable(node)) {
      node.tags = { ...this.tags, ...(node.tagsInput || {}) };
    }
  }
}

class PrefixBuckets implements IAspect {
  seen = 0;

  visit(node: IConstruct): void {
    if (!(node instanceof S3Bucket)) return;
    if (!node.bucketInput?.startsWith("delta-")) {
      Annotations.of(node).addInfo("renamed to follow the convention");
      node.bucket = `delta-${++this.seen}-${node.bucketInput}`;
    }
  }
}

const app = new App();
const stack = new TerraformStack(app, "records");
new AwsProvider(stack, "aws", { region: "eu-west-1" });
Aspects.of(app).add(new AddTags({ Company: "delta", Tier: "standard" }));
Aspects.of(stack).add(new PrefixBuckets());

const vault = new Construct(stack, "vault");
Aspects.of(vault).add(new AddTags({ Tier: "critical", Backup: "daily" }));
Aspects.of(vault).add({
  visit(node) {
    if (node instanceof TerraformResource) node.lifecycle = { ...node.lifecycle, preventDestroy: true };
  },
});

const contracts = new S3Bucket(vault, "contracts", { bucket: "contracts", lifecycle: { ignoreChanges: ["tags"] } });
new S3BucketPolicy(vault, "policy", { bucket: contracts.id, policy: "{}" });
new S3Bucket(stack, "exports", { bucket: "delta-exports", tags: { Tier: "scratch" } });
new S3Bucket(stack, "uploads", { bucket: "uploads" });
new SqsQueue(stack, "changes");

// Aspects have not run yet.
new TerraformOutput(stack, "name-before", { value: contracts.bucketInput });
app.synth();
