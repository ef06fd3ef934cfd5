from imports.aws.lb import Lb
from imports.aws.security_group import SecurityGroup, SecurityGroupEgress, SecurityGroupIngress

from .base import BaseStack


class ServiceStack(BaseStack):
    role = "service"

    def __init__(self, scope, environment, network):
        super().__init__(scope, environment)
        group = SecurityGroup(
            self,
            "sg",
            vpc_id=network.vpc.id,
            ingress=[
                SecurityGroupIngress(protocol="tcp", from_port=443, to_port=443, cidr_blocks=[network.vpc.cidr_block])
            ],
            egress=[SecurityGroupEgress(protocol="-1", from_port=0, to_port=0, self_attribute=True)],
        )
        Lb(self, "lb", internal=True, subnets=[subnet.id for subnet in network.subnets], security_groups=[group.id])
