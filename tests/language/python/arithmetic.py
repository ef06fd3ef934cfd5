import ipaddress
import math
from datetime import timedelta

from record import fails, record

record(
    7 / 2,
    6 / 2,
    7 // 2,
    -7 // 2,
    7 % -3,
    -7 % 3,
    7.5 // 2,
    -7.5 % 2,
    2**10,
    2**-1,
    2.0**3,
    divmod(-7, 2),
    pow(2, 5, 7),
    abs(-3),
    abs(-0.0),
    -0.0,
    0.1 + 0.2,
    1e16,
    1e-5,
    123456789012345.6,
    1_000,
)
record(
    5 & 3,
    5 | 3,
    5 ^ 3,
    ~5,
    1 << 40,
    -8 >> 1,
    True + True,
    True & False,
    -True,
    1 == 1.0,
    1 < 2 < 2,
    0 or "b",
    1 and [],
    not (),
    2**62 + 1,
)
record(
    int("42"),
    int(" -7 "),
    int("1_000"),
    int("ff", 16),
    int("0x1F", 16),
    int("0b11", 0),
    int("007"),
    int(-3.9),
    int(True),
    int(),
    float("1e3"),
    float(" .5"),
    float("-inf"),
    float(2),
    bool("0"),
    bool(0.0),
)
record(
    [round(it) for it in (0.5, 1.5, 2.5, -2.6)],
    round(2.675, 2),
    round(0.125, 2),
    round(7, 1),
    round(1250, -2),
    round(1350.0, -2),
    round(2.0, 0),
)
record(
    hex(255),
    hex(-1),
    oct(8),
    bin(5),
    (255).bit_length(),
    (2.0).is_integer(),
    int.from_bytes(b"\x01\x02", "little"),
    sum([0.5, 1]),
    sum([[1], [2]], []),
    max(1, 2.0),
    min([], default=0),
)
record(
    math.ceil(2.1),
    math.floor(-2.1),
    math.sqrt(16),
    math.log2(1024),
    math.ceil(math.log(6, 2)),
    math.log10(1000),
    math.pow(2, 3),
    math.gcd(12, 18),
    math.prod([2, 3]),
    math.pi,
    math.inf > 1,
)
for work in [
    lambda: 1 / 0,
    lambda: 1 % 0,
    lambda: int("1.5"),
    lambda: int(""),
    lambda: int("_1"),
    lambda: int(None),
    lambda: float("x"),
    lambda: math.sqrt(-1),
    lambda: 1 < "a",
    lambda: None + 1,
    lambda: max([]),
]:
    fails(work)
record(
    int(timedelta(hours=1.5).total_seconds()),
    timedelta(weeks=2).days,
    (2 * timedelta(hours=13) + timedelta(minutes=1)).seconds,
    timedelta(1) > timedelta(hours=2),
)

network = ipaddress.ip_network("10.1.0.0/16")
subnets = list(network.subnets(new_prefix=20))
record(
    network,
    str(subnets[3]),
    len(subnets),
    network.num_addresses,
    network.prefixlen,
    network.netmask,
    network.broadcast_address,
    network[5],
    f"{network[-2]}",
    list(network.subnets()),
)
record(
    next(network.hosts()),
    list(ipaddress.IPv4Network("10.0.0.4/30").hosts()),
    ipaddress.ip_address("10.1.2.3") in network,
    ipaddress.ip_address("10.0.0.255") + 1,
    int(network.network_address),
)
record(
    subnets[1].subnet_of(network),
    subnets[0].overlaps(subnets[1]),
    subnets[1].supernet(),
    ipaddress.ip_network("10.0.0.9/24", strict=False),
    sorted(subnets[::-8]),
    len({network, ipaddress.ip_network("10.1.0.0/16")}),
)
record([f"{zone}={subnet}" for zone, subnet in zip("ab", ipaddress.ip_network("10.0.0.0/8").subnets(new_prefix=28))])
fails(lambda: ipaddress.ip_network("10.0.0.9/24"))
