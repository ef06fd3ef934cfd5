from __future__ import annotations

from typing import TYPE_CHECKING

from constructs import Construct

import imports.aws.subnet
import imports.aws.vpc as aws_vpc

from . import defaults

if TYPE_CHECKING:
    from collections.abc import Iterable


class Network(Construct):
    subnet_ids: list[str]

    def __init__(self, scope: Construct, id: str, octet: int = 0, zones: Iterable[str] = ("a", "b"), **kwargs):
        super().__init__(scope, id)
        tags = defaults.TAGS | kwargs.pop("tags", {})
        kwargs.setdefault("enable_dns_support", True)
        vpc = aws_vpc.Vpc(self, "vpc", cidr_block=f"10.{octet}.0.0/16", tags=tags, **kwargs)

        self.subnet_ids = []
        for index, zone in enumerate(zones):
            subnet = imports.aws.subnet.Subnet(
                self,
                "subnet_" + zone,
                vpc_id=vpc.id,
                availability_zone=defaults.REGION + zone,
                cidr_block=f"10.{octet}.{index * 16}.0/20",
            )
            self.subnet_ids.append(subnet.id)
