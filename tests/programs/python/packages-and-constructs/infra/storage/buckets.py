from imports.aws.s3_bucket import S3Bucket
from imports.aws.s3_bucket_versioning import S3BucketVersioningA, S3BucketVersioningVersioningConfiguration

from ..defaults import COMPANY


class PrivateBucket(S3Bucket):
    def __init__(self, scope, name, /, versioned=False, **options):
        super().__init__(scope, name, bucket=f"{COMPANY}-{name}", **options)
        if versioned:
            S3BucketVersioningA(
                scope=self,
                id_="versioning",
                bucket=self.id,
                versioning_configuration=S3BucketVersioningVersioningConfiguration(status="Enabled"),
            )

    def objects(self, prefix=""):
        return self.arn + "/" + prefix + "*"
