# for_each over lists, maps and other resources, dynamic blocks and for expressions.
from cdktn import App, TerraformIterator, TerraformLocal, TerraformOutput, TerraformStack, TerraformVariable, Token

from imports.aws.acm_certificate import AcmCertificate
from imports.aws.dynamodb_table import DynamodbTable
from imports.aws.provider import AwsProvider
from imports.aws.route53_record import Route53Record
from imports.aws.sns_topic import SnsTopic
from imports.aws.sqs_queue import SqsQueue


class Messaging(TerraformStack):
    def __init__(self, scope, id):
        super().__init__(scope, id)
        AwsProvider(self, "aws", region="eu-central-1")
        for step in ("topics", "queues", "table", "certificate"):
            getattr(self, f"_add_{step}")()

    def _add_topics(self):
        names = TerraformIterator.from_list(["orders", "returns"])
        topics = SnsTopic(self, "topic", for_each=names, name=f"shop-{Token.as_string(names.value)}")
        each = TerraformIterator.from_resources(topics)
        SqsQueue(self, "audit", for_each=each, name=each.get_string("name"), tags={"Topic": Token.as_string(each.key)})
        TerraformOutput(self, "arns", value=each.pluck_property("arn"))

    def _add_queues(self):
        queues = TerraformIterator.from_map(
            map={
                "mail": {"delay_seconds": 0, "encrypted": False, "tags": {"tier": "low"}},
                "billing": {"delay_seconds": 15, "encrypted": True, "tags": {"tier": "high"}},
            }
        )
        SqsQueue(
            self,
            "queue",
            for_each=queues,
            name=queues.key,
            delay_seconds=queues.get_number("delay_seconds"),
            sqs_managed_sse_enabled=queues.get_boolean("encrypted"),
            tags=queues.get_string_map("tags"),
        )
        TerraformLocal(self, "names", queues.keys())
        TerraformLocal(self, "settings", queues.values())
        TerraformLocal(self, "slow", queues.for_expression_for_list("val.delay_seconds > 10"))
        TerraformLocal(self, "delays", queues.for_expression_for_map("upper(key)", "val.delay_seconds"))

    def _add_table(self):
        keys = TerraformVariable(self, "keys", type="list(string)", default=["id"])
        key = TerraformIterator.from_list(keys.list_value)
        DynamodbTable(
            self,
            "table",
            name="messages",
            hash_key="id",
            billing_mode="PAY_PER_REQUEST",
            attribute=key.dynamic({"name": key.value, "type": "S"}),
        )

    def _add_certificate(self):
        certificate = AcmCertificate(self, "certificate", domain_name="mq.example.com", validation_method="DNS")
        options = TerraformIterator.from_complex_list(certificate.domain_validation_options, "domain_name")
        name, kind, value = (options.get_string(f"resource_record_{part}") for part in ("name", "type", "value"))
        Route53Record(
            self, "proof", for_each=options, zone_id="Z0000EXAMPLE", name=name, type=kind, records=[value], ttl=60
        )


app = App()
Messaging(app, "messaging")
app.synth()
