"""`ipaddress`, for IPv4. An IPv6 address does not fit the machine's integers."""

from itertools import count, islice

from twinform import unsupported

_ALL = 2**32 - 1


class AddressValueError(ValueError):
    pass


class IPv4Address:
    version = 4

    def __init__(self, address):
        self._number = address if isinstance(address, int) else _parse(str(address))
        if not 0 <= self._number <= _ALL:
            raise AddressValueError(f"{address} is not permitted as an IPv4 address")

    def __str__(self):
        return ".".join(str(self._number >> shift & 255) for shift in (24, 16, 8, 0))

    def __repr__(self):
        return f"IPv4Address('{self}')"

    def __int__(self):
        return self._number

    def __add__(self, offset):
        return IPv4Address(self._number + offset)

    def __sub__(self, offset):
        return IPv4Address(self._number - offset)

    def __eq__(self, other):
        return isinstance(other, IPv4Address) and self._number == other._number

    def __lt__(self, other):
        return self._number < other._number

    def __hash__(self):
        return hash(self._number)

    compressed = exploded = property(__str__)


class IPv4Network:
    version, max_prefixlen = 4, 32

    def __init__(self, address, strict=True):
        start, length = address if isinstance(address, tuple) else (*str(address).split("/", 1), 32)[:2]
        if "." in str(length):
            unsupported("a network that is given by its mask")
        self._start, self.prefixlen = start if isinstance(start, int) else _parse(str(start)), int(length)
        if not 0 <= self.prefixlen <= 32:
            raise ValueError(f"{length!r} is not a valid netmask")
        self.num_addresses = 2 ** (32 - self.prefixlen)
        if strict and self._start % self.num_addresses:
            raise ValueError(f"{address} has host bits set")
        self._start -= self._start % self.num_addresses

    def __str__(self):
        return f"{self.network_address}/{self.prefixlen}"

    def __repr__(self):
        return f"IPv4Network('{self}')"

    def __getitem__(self, index):
        return IPv4Address(self._start + range(self.num_addresses)[index])

    def __iter__(self):
        return (self[index] for index in islice(count(), self.num_addresses))

    def __contains__(self, address):
        return isinstance(address, IPv4Address) and 0 <= int(address) - self._start < self.num_addresses

    def __eq__(self, other):
        return isinstance(other, IPv4Network) and (self._start, self.prefixlen) == (other._start, other.prefixlen)

    def __lt__(self, other):
        return (self._start, self.prefixlen) < (other._start, other.prefixlen)

    def __hash__(self):
        return hash((self._start, self.prefixlen))

    compressed = exploded = with_prefixlen = property(__str__)
    network_address = property(lambda self: self[0])
    broadcast_address = property(lambda self: self[-1])
    netmask = property(lambda self: IPv4Address(_ALL + 1 - self.num_addresses))
    hostmask = property(lambda self: IPv4Address(self.num_addresses - 1))

    def hosts(self):
        if self.prefixlen > 30:
            return iter(self)
        return islice(self, 1, self.num_addresses - 1)

    def subnets(self, prefixlen_diff=1, new_prefix=None):
        length = self.prefixlen + prefixlen_diff if new_prefix is None else new_prefix
        if self.prefixlen == 32:
            return iter([self])
        if not self.prefixlen <= length <= 32:
            raise ValueError(f"the prefix length {length} is invalid for {self}")
        size = 2 ** (32 - length)
        return (IPv4Network((start, length)) for start in islice(count(self._start, size), self.num_addresses // size))

    def supernet(self, prefixlen_diff=1, new_prefix=None):
        return IPv4Network((self._start, self.prefixlen - prefixlen_diff if new_prefix is None else new_prefix), False)

    def overlaps(self, other):
        return self[0] in other or other[0] in self

    def subnet_of(self, other):
        return self[0] in other and self[-1] in other

    def supernet_of(self, other):
        return other.subnet_of(self)


ip_address, ip_network = IPv4Address, IPv4Network


def _parse(text):
    if ":" in text:
        unsupported("an IPv6 address")
    octets = text.split(".")
    if len(octets) != 4 or not all(octet.isdigit() and str(int(octet) % 256) == octet for octet in octets):
        raise AddressValueError(f"{text!r} does not appear to be an IPv4 address")
    return int.from_bytes(bytes(map(int, octets)))
