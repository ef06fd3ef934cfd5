# A file, a directory and an archive as assets, by relative and absolute paths.
import os
from pathlib import Path

from cdktf import App, AssetType, Fn, TerraformAsset, TerraformOutput, TerraformStack
from constructs import Construct

from imports.aws.lambda_function import LambdaFunction, LambdaFunctionEnvironment
from imports.aws.provider import AwsProvider
from imports.aws.s3_object import S3Object


class Handler(Construct):
    def __init__(self, scope, name, **variables):
        super().__init__(scope, name)
        code = TerraformAsset(
            self, "code", path=str(Path(__file__).parent / "functions" / name), type=AssetType.ARCHIVE
        )
        LambdaFunction(
            self,
            "function",
            function_name=f"{name}-{code.asset_hash[:7].lower()}",
            role="arn:aws:iam::123456789012:role/lambda",
            runtime="ruby3.3",
            handler="handler.call",
            filename=code.path,
            source_code_hash=code.asset_hash,
            environment=LambdaFunctionEnvironment(variables=variables),
        )


app = App()
stack = TerraformStack(app, "thumbnails")
AwsProvider(stack, "aws", region="us-east-1")

robots = TerraformAsset(stack, "robots", path="public/robots.txt")
upload = S3Object(
    stack, "robots_object", bucket="thumbnails", key=robots.file_name, source=robots.path, etag=Fn.filemd5(robots.path)
)
site = TerraformAsset(stack, "public", path=os.path.join(os.getcwd(), "public"), type=AssetType.DIRECTORY)

Handler(stack, "resize", ROBOTS_KEY=upload.key, max_width="640")
TerraformOutput(stack, "files", value=Fn.fileset(site.path, "**"))
app.synth()
