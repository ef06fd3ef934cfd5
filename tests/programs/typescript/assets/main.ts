// A file, a directory and an archive as assets, by relative and absolute paths.
import * as path from "node:path";
import { App, AssetType, Fn, TerraformAsset, TerraformOutput, TerraformStack } from "cdktn";
import { Construct } from "constructs";
import { LambdaFunction } from "./.gen/providers/aws/lambda-function";
import { AwsProvider } from "./.gen/providers/aws/provider";
import { S3Object } from "./.gen/providers/aws/s3-object";

class Handler extends Construct {
  constructor(scope: Construct, id: string, variables: Record<string, string>) {
    super(scope, id);
    const code = new TerraformAsset(this, "code", {
      path: path.resolve(__dirname, "functions", id),
      type: AssetType.ARCHIVE,
    });
    new LambdaFunction(this, "function", {
      functionName: `${id}-${code.assetHash.substring(0, 7).toLowerCase()}`,
      role: "arn:aws:iam::123456789012:role/lambda",
      runtime: "ruby3.3",
      handler: "handler.call",
      filename: code.path,
      sourceCodeHash: code.assetHash,
      environment: { variables },
    });
  }
}

const app = new App();
const stack = new TerraformStack(app, "thumbnails");
new AwsProvider(stack, "aws", { region: "us-east-1" });

const robots = new TerraformAsset(stack, "robots", { path: "public/robots.txt" });
const upload = new S3Object(stack, "robots-object", {
  bucket: "thumbnails",
  key: robots.fileName,
  source: robots.path,
  etag: Fn.filemd5(robots.path),
});

const site = new TerraformAsset(stack, "public", { path: "./public", type: AssetType.DIRECTORY });
const pinned = new TerraformAsset(stack, "pinned", { path: `${__dirname}/public/errors`, assetHash: "v1" });

new Handler(stack, "resize", { ROBOTS_KEY: upload.key, maxWidth: "640" });

new TerraformOutput(stack, "files", { value: Fn.fileset(site.path, "**") });
new TerraformOutput(stack, "not-found", { value: Fn.file(`${pinned.path}/404.txt`) });
app.synth();
