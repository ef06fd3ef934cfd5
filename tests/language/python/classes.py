import enum
import functools
from abc import ABC, abstractmethod
from dataclasses import KW_ONLY, InitVar, asdict, astuple, dataclass, field, fields, is_dataclass, replace
from types import SimpleNamespace
from typing import ClassVar, Generic, NamedTuple, NewType, Optional, Protocol, TypedDict, TypeVar, cast

from record import fails, record

T = TypeVar("T")


class Named(Protocol):
    def name(self) -> str: ...


class Service(ABC, Generic[T]):
    count = 0
    kinds = []

    def __init_subclass__(cls, **options):
        super().__init_subclass__(**options)
        Service.kinds.append(cls.__name__)

    def __init__(self, name, *, size=1):
        self.name, self._size, self.__private = name, size, "base"
        Service.count += 1

    @property
    def size(self):
        return self._size

    @size.setter
    def size(self, size):
        self._size = max(1, size)

    @functools.cached_property
    def label(self):
        record("worked out")
        return f"{self.name}-{self.kind()}-{self.__private}"

    @abstractmethod
    def kind(self): ...

    @classmethod
    def small(cls, name):
        return cls(name, size=0)

    @staticmethod
    def join(*parts):
        return "/".join(parts)


class Logged(Service[str]):
    def kind(self):
        return f"logged {super().kind()}"


class Web(Service[str]):
    def __init__(self, name, **options):
        Service.__init__(self, name.lower(), **options)
        self.__private = "web"

    def kind(self):
        return "web"


class Shop(Logged, Web):
    def __init__(self, name, **options):
        super(Shop, self).__init__(name, **options)

    def __str__(self):
        return f"<{self.name}>"


shop = Shop.small("Shop")
shop.size -= 5
record(
    shop.label,
    shop.label,
    shop.size,
    shop.join("a", "b"),
    Shop.count,
    Service.kinds,
    f"{shop}",
    str(shop),
    vars(shop),
    type(shop).__name__,
    shop.__class__ is Shop,
    isinstance(shop, Web),
    issubclass(Web, Logged),
)
setattr(shop, "extra", 1)
record(
    hasattr(shop, "extra"),
    hasattr(shop, "none"),
    getattr(shop, "none", 0),
    getattr(shop, "kind")(),
    callable(shop),
    callable(Shop),
    hasattr("a", "items"),
    hasattr({}, "items"),
)
del shop.extra
fails(lambda: shop.extra)
fails(lambda: Shop())
fails(lambda: Shop("a", colour=1))


@functools.total_ordering
class Size:
    def __init__(self, amount):
        self.amount = amount

    def __repr__(self):
        return f"Size({self.amount})"

    def __eq__(self, other):
        return self.amount == other.amount if isinstance(other, Size) else NotImplemented

    def __lt__(self, other):
        return self.amount < other.amount

    def __hash__(self):
        return hash(self.amount % 2)

    def __add__(self, other):
        return Size(self.amount + other.amount)

    def __rmul__(self, factor):
        return Size(self.amount * factor)

    def __len__(self):
        return self.amount

    def __iter__(self):
        yield from range(self.amount)

    def __call__(self, unit):
        return f"{self.amount}{unit}"

    def __getattr__(self, name):
        return name.upper()


record(
    Size(1) + 2 * Size(3),
    Size(1) >= Size(2),
    Size(1) != 1,
    sorted({Size(3), Size(1), Size(3)}),
    bool(Size(0)),
    list(Size(2)),
    1 in Size(2),
    Size(4)("Gi"),
    Size(1).anything,
)


@dataclass
class Disk:
    size: int = 10
    kind: ClassVar[str] = "ssd"


@dataclass(order=True)
class Machine:
    name: str
    scale: InitVar[int] = 1
    disks: list[Disk] = field(default_factory=lambda: [Disk()], compare=False)
    _: KW_ONLY
    zone: Optional[str] = field(default=None, repr=False, compare=False)
    cores: int = field(init=False)

    def __post_init__(self, scale):
        self.cores = 2 * scale


@dataclass(frozen=True)
class Key:
    name: str
    parts: tuple = ()

    def __post_init__(self):
        object.__setattr__(self, "name", self.name.lower())


@dataclass(frozen=True)
class LongKey(Key):
    more: int = 0


machine = Machine("a", 2, zone="z")
record(
    machine,
    asdict(machine),
    astuple(machine),
    [it.name for it in fields(machine)],
    replace(Disk(), size=1),
    Disk() == Disk(10),
    machine < Machine("b"),
    is_dataclass(machine),
    is_dataclass(shop),
    Disk.size,
    Disk.kind,
)
record(LongKey("A", more=1), {Key("A"): 1}[Key("a")], Key("a") == LongKey("a"), Key("a") in {Key("b")})
for work in [lambda: Machine(), lambda: Disk(1, 2), lambda: Disk(colour=1), lambda: setattr(Key("a"), "name", "b")]:
    fails(work)


class Stage(str, enum.Enum):
    DEV = "dev"
    PROD = "prod"
    DEFAULT = "dev"

    @property
    def is_live(self):
        return self is Stage.PROD

    @classmethod
    def _missing_(cls, value):
        return cls.PROD if value == "live" else None


class Level(enum.IntEnum):
    LOW = enum.auto()
    HIGH = 10
    HIGHER = enum.auto()


class Plan(enum.Enum):
    SMALL = (1, "t3")
    LARGE = (8, "m5")

    def __init__(self, cores, family):
        self.cores, self.family = cores, family


record(
    list(Stage),
    Stage("dev"),
    Stage["PROD"].is_live,
    Stage("live").name,
    Stage.DEFAULT is Stage.DEV,
    Stage.DEV == "dev",
    str(Stage.DEV),
    "x-" + Stage.DEV,
    Stage.DEV.upper(),
    {"dev": 1}[Stage.DEV],
    list(Stage.__members__),
    len(Stage),
)
record(
    Level.HIGHER.value,
    Level.LOW + 1,
    Level.LOW < Level.HIGH,
    f"{Level.HIGH:03d}",
    Plan.LARGE.family,
    Plan.SMALL.value,
    f"{Plan.SMALL}",
    Plan.SMALL in Plan,
    {Plan.SMALL: 1}.get(Plan.LARGE),
    isinstance(Stage.DEV, str),
    Plan.SMALL == (1, "t3"),
)
fails(lambda: Stage("none"))
fails(lambda: Stage["none"])


class Subnet(NamedTuple):
    cidr: str
    public: bool = False

    def mask(self):
        return int(self.cidr.split("/")[1])


class Options(TypedDict, total=False):
    size: int


space = SimpleNamespace(a=1)
space.b = [2]
record(
    Subnet("10.0.0.0/24"),
    Subnet("a/8", public=True).mask(),
    Options(size=1),
    cast(int, "a"),
    NewType("Id", str)("i"),
    space,
    getattr(space, "c", None),
    space == SimpleNamespace(a=1, b=[2]),
)


class Documented:
    """Says what it is for."""


class Undocumented(Documented):
    pass


record(Documented.__doc__, Documented().__doc__, Undocumented().__doc__, __doc__)
