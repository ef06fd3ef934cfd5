from cdktf import S3Backend, TerraformStack

from imports.aws.provider import AwsProvider


class BaseStack(TerraformStack):
    role: str

    def __init__(self, scope, environment):
        super().__init__(scope, f"{environment.name}-{self.role}")
        AwsProvider(self, "aws", region=environment.region)
        S3Backend(
            self,
            bucket="harbour-state",
            key=f"{environment.name}/{self.role}.tfstate",
            region=environment.region,
            dynamodb_table=environment.lock_table,
            encrypt=True,
        )
