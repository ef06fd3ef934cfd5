# A refactoring in progress: moves by target and by ID, and imports.
from cdktn import App, TerraformIterator, TerraformStack, Token
from constructs import Construct

from imports.aws.provider import AwsProvider
from imports.aws.s3_bucket import S3Bucket
from imports.aws.sns_topic import SnsTopic


def bucket(scope, name, **options):
    return S3Bucket(scope, name, **{"bucket": f"quarry-{name}", **options})


class Storage(TerraformStack):
    def __init__(self, scope, id):
        super().__init__(scope, id)
        AwsProvider(self, "aws", region="us-east-1")
        west = AwsProvider(self, "west", region="us-west-2", alias="west")

        cold = Construct(self, "cold")
        bucket(self, "archive").move_to("archive")
        bucket(cold, "archive").add_move_target("archive")
        SnsTopic(cold, "events", name="archive-events").move_from_id("aws_sns_topic.archive_events")

        kinds = TerraformIterator.from_list(["photos", "videos"])
        bucket(self, "media", for_each=kinds, bucket=f"quarry-{Token.as_string(kinds.key)}").add_move_target("media")
        bucket(self, "photos").move_to("media", index="photos")

        SnsTopic(self, "alarms", name="alarms")
        SnsTopic(self, "pager", name="alarms").move_to_id("aws_sns_topic.alarms")

        for name, provider in [("invoices", None), ("mirror", west)]:
            existing = bucket(self, name, provider=provider)
            existing.import_from(existing.bucket_input, provider)


app = App()
Storage(app, "storage")
app.synth()
