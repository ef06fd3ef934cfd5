# Subnets carved out with while, for-else, integer arithmetic and slices.
import math

from cdktn import App, TerraformOutput, TerraformStack

from imports.aws import provider, subnet, vpc

TIERS = [("app", 1_000), ("legacy", 0), ("data", 200), ("edge", 20), ("spare", 10)]


def to_number(address):
    number = 0
    for part in address.split("."):
        number = number << 8 | int(part)
    return number


def to_dotted(number):
    return ".".join(str(number >> shift & 0xFF) for shift in range(24, -1, -8))


def prefix_for(hosts):
    bits = 4
    while True:
        if 2**bits - 5 >= hosts:
            break
        bits += 1
    return 32 - bits


class AddressPlan(TerraformStack):
    def __init__(self, scope, ns):
        TerraformStack.__init__(self, scope, ns)
        provider.AwsProvider(self, "aws", region="eu-north-1")
        network = vpc.Vpc(self, "vpc", cidr_block="172.20.0.0/16")

        start = cursor = to_number("172.20.0.0")
        complete, made = [], 0
        for tier, hosts in TIERS[:-1]:
            if not hosts:
                continue
            for offset in range(3):
                if tier == "data" and offset == 2:
                    break
                zone = chr(ord("a") + offset)
                made += 1
                subnet.Subnet(
                    self,
                    f"{tier}-{zone}",
                    vpc_id=network.id,
                    availability_zone=f"eu-north-1{zone}",
                    cidr_block=f"{to_dotted(cursor)}/{(prefix := prefix_for(hosts))}",
                    map_public_ip_on_launch=0 < hosts <= 50,
                    tags={"Index": str(made).zfill(3)},
                )
                cursor += 1 << (32 - prefix)
            else:
                complete.append(tier)

        used = cursor - start
        TerraformOutput(
            self,
            "usage",
            value={
                "complete": complete[::-1],
                "share": used / 65536,
                "blocks": list(divmod(used, 256)),
                "rounded": [round(2.5), round(3.5), round(used / 655.36, 1), math.ceil(used / 1000), int(-1.9)],
                "signs": [-7 // 2, -7 % 3, abs(-4), 6 / 3],
                "text": f"{6 / 3} {hex(cursor)} {math.log2(1024)}",
            },
        )


app = App()
AddressPlan(app, "addresses")
app.synth()
