import type { Construct } from "constructs";
import { S3Bucket } from "../../.gen/providers/aws/s3-bucket";
import { S3BucketPublicAccessBlock } from "../../.gen/providers/aws/s3-bucket-public-access-block";
import { S3BucketVersioningA } from "../../.gen/providers/aws/s3-bucket-versioning";

export class PrivateBucket extends S3Bucket {
  constructor(scope: Construct, id: string, name: string, options?: { versioned?: boolean }) {
    super(scope, id, { bucket: name, forceDestroy: !options?.versioned });

    new S3BucketPublicAccessBlock(this, "private", { bucket: this.id, blockPublicAcls: true, blockPublicPolicy: true });
    if (options?.versioned) {
      new S3BucketVersioningA(this, "versioning", { bucket: this.id, versioningConfiguration: { status: "Enabled" } });
    }
  }

  objects(prefix = ""): string {
    return `${this.arn}/${prefix}*`;
  }
}
