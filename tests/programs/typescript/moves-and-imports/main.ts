// A refactoring in progress: moves by target and by ID, and imports.
import { App, TerraformIterator, TerraformStack } from "cdktn";
import { Construct } from "constructs";
import { AwsProvider } from "./.gen/providers/aws/provider";
import { S3Bucket } from "./.gen/providers/aws/s3-bucket";
import { SnsTopic } from "./.gen/providers/aws/sns-topic";

class Archive extends Construct {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new S3Bucket(this, "bucket", { bucket: "quarry-archive" }).addMoveTarget("archive");
    new SnsTopic(this, "events", { name: "archive-events" }).moveFromId("aws_sns_topic.archive_events");
  }
}

class Storage extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new AwsProvider(this, "aws", { region: "us-east-1" });
    const west = new AwsProvider(this, "west", { region: "us-west-2", alias: "west" });

    new S3Bucket(this, "old-archive", { bucket: "quarry-archive" }).moveTo("archive");
    new Archive(this, "archive");

    const kinds = TerraformIterator.fromList(["photos", "videos"]);
    new S3Bucket(this, "media", { forEach: kinds, bucket: `quarry-${kinds.value}` }).addMoveTarget("media");
    new S3Bucket(this, "photos", { bucket: "quarry-photos" }).moveTo("media", "photos");

    new SnsTopic(this, "alarms", { name: "alarms" });
    new SnsTopic(this, "pager", { name: "alarms" }).moveToId("aws_sns_topic.alarms");

    new S3Bucket(this, "invoices", { bucket: "quarry-invoices" }).importFrom("quarry-invoices");
    new S3Bucket(this, "mirror", { bucket: "quarry-mirror", provider: west }).importFrom("quarry-mirror", west);
  }
}

const app = new App();
new Storage(app, "storage");
app.synth();
