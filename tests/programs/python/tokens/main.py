# String, number, list and map tokens, their conversions, lazy values and raw expressions.
import jsii
from cdktn import App, Fn, IStringProducer, Lazy, TerraformOutput, TerraformStack, TerraformVariable, Token

from imports.aws.acm_certificate import AcmCertificate
from imports.aws.data_aws_availability_zones import DataAwsAvailabilityZones
from imports.aws.lb_target_group import LbTargetGroup
from imports.aws.provider import AwsProvider
from imports.aws.route53_record import Route53Record


@jsii.implements(IStringProducer)
class Joined:
    def __init__(self, items):
        self.items = items

    def produce(self, context):
        return " ".join(self.items)


def shorten(name):
    return Fn.substr(name, 0, 6) if Token.is_unresolved(name) else name[:6]


class Edge(TerraformStack):
    def __init__(self, scope, id):
        super().__init__(scope, id)
        AwsProvider(self, "aws", region="us-east-1")
        self.users = []
        settings = TerraformVariable(self, "settings", type="any")
        zones = DataAwsAvailabilityZones(self, "available", state="available")

        certificate = AcmCertificate(
            self,
            "certificate",
            domain_name="example.com",
            validation_method="DNS",
            subject_alternative_names=Token.as_list(Fn.lookup(settings.value, "names")),
            tags={"UsedBy": Lazy.string_value(Joined(self.users))},
        )
        option = certificate.domain_validation_options.get(0)
        Route53Record(
            self,
            "proof",
            zone_id=Token.as_string(Fn.lookup(settings.value, "zone")),
            name=option.resource_record_name,
            type=option.resource_record_type,
            records=[option.resource_record_value],
            ttl=Token.as_number(Fn.lookup_nested(settings.value, ["dns", "ttl"])),
        )

        first, second = (
            LbTargetGroup(
                self,
                f"targets_{n}",
                name_prefix=shorten(name),
                port=Token.as_number("${var.settings.port}"),
                protocol="HTTP",
                vpc_id="${var.settings.vpc}",
                slow_start=Token.as_number(Token.null_value()),
                tags=Token.as_string_map(Fn.lookup(settings.value, "tags", {"team": "edge"})),
            )
            for n, name in enumerate(["checkout", certificate.id])
        )

        outputs = {
            "address": "port " + str(first.port) + " of " + first.arn,
            "port": second.port,
            "port_text": Token.as_string(second.port),
            "zones": zones.names,
            "zone_count": Fn.length_of(zones.names),
            # A list token is a list of one marker.
            "host_length": len(zones.names),
            "inside": f"${{upper({first.name})}}-${{terraform.workspace}}",
            "status": certificate.get_string_attribute("status"),
            "whole": certificate.domain_validation_options,
            "attribute": first.interpolation_for_attribute("arn_suffix"),
        }
        for name, value in outputs.items():
            TerraformOutput(self, name, value=value)


app = App()
edge = Edge(app, "edge")
edge.users.extend(["www", "shop"])
app.synth()
