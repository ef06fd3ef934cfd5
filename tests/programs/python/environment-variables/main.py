# Supplied environment variables choose names, counts and whole resources.
import logging
import sys

from cdktn import App, S3Backend, TerraformStack

from config import Config
from imports.aws import provider, sns_topic, sns_topic_subscription, sqs_queue

log = logging.getLogger(__name__)


class Alerts(TerraformStack):
    def __init__(self, scope, config):
        super().__init__(scope, f"alerts-{config.STAGE}")
        provider.AwsProvider(self, "aws", region=config.REGION)
        if config.REMOTE_STATE:
            S3Backend(self, bucket="alerts-state", key=f"{config.STAGE}.tfstate", region=config.REGION, encrypt=True)

        topic = sns_topic.SnsTopic(self, "topic", name=f"alerts-{config.STAGE}")
        for protocol, endpoint in (("email", config.EMAIL), ("https", config.webhook())):
            sns_topic_subscription.SnsTopicSubscription(
                self, protocol, topic_arn=topic.arn, protocol=protocol, endpoint=endpoint
            )

        for feature in config.FEATURES:
            for shard in range(config.SHARDS):
                log.info("adding shard %d of %s", shard, feature)
                sqs_queue.SqsQueue(self, f"{feature}-{shard}", name=f"{config.STAGE}_{feature}_{shard}")


if Config.STAGE not in {"dev", "staging", "live"}:
    sys.exit(f"unknown stage {Config.STAGE}")

app = App()
Alerts(app, Config)
app.synth()
