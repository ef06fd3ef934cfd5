from cdktf import Fn

from imports.aws.subnet import Subnet
from imports.aws.vpc import Vpc
from stacks.base import BaseStack


class NetworkStack(BaseStack):
    role = "network"

    def __init__(self, scope, environment):
        super().__init__(scope, environment)
        self.vpc = Vpc(self, "vpc", cidr_block=environment.cidr)
        self.subnets = [
            Subnet(self, f"subnet{n}", vpc_id=self.vpc.id, cidr_block=Fn.cidrsubnet(self.vpc.cidr_block, 8, n))
            for n in (0, 1)
        ]
