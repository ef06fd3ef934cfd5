# Modules from a registry and from Git, with providers, for_each and typed outputs.
from cdktn import (
    App,
    Fn,
    TerraformHclModule,
    TerraformIterator,
    TerraformModuleProvider,
    TerraformOutput,
    TerraformStack,
)
from constructs import Construct

from imports.aws.db_subnet_group import DbSubnetGroup
from imports.aws.provider import AwsProvider


class Landing(TerraformStack):
    def __init__(self, scope: Construct, name: str) -> None:
        super().__init__(scope, name)
        primary = AwsProvider(self, "primary", region="eu-west-1")
        replica = AwsProvider(self, "replica", region="eu-north-1", alias="replica")

        network = TerraformHclModule(
            self,
            "network",
            source="terraform-aws-modules/vpc/aws",
            version="~> 5.8",
            variables={
                "name": name,
                "cidr": "10.8.0.0/16",
                "private_subnets": [f"10.8.{n}.0/24" for n in range(1, 3)],
                "secondary_cidr_blocks": None,
                "tags": {"managedBy": "cdktn"},
            },
            providers=[primary],
        )
        network.set("enable_nat_gateway", True)
        subnets = DbSubnetGroup(self, "subnets", subnet_ids=network.get_list("private_subnets"), depends_on=[network])

        teams = TerraformIterator.from_list(["risk", "growth"])
        TerraformHclModule(
            Construct(self, "teams"),
            "vault",
            source="git::https://git.example.com/infra/vault.git//backup?ref=v3",
            for_each=teams,
            depends_on=[subnets],
            providers=[primary, TerraformModuleProvider(provider=replica, module_alias="destination")],
            variables={"team": teams.value, "vpc_id": network.get_string("vpc_id")},
        )

        TerraformOutput(self, "nat", value=Fn.element(network.get("nat_public_ips"), 0))
        TerraformOutput(self, "owner", value=network.get_number("vpc_owner_id"))


app = App()
Landing(app, "landing")
app.synth()
