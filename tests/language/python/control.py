import functools
import logging
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from record import fails, record


def describe(name, /, size=1, *rest, zone="a", **more):
    return name, size, rest, zone, more


def collect(item, into=[]):
    into.append(item)
    return list(into)


record(
    describe("a"),
    describe("a", 2, 3, zone="b", name="n"),
    describe(*"ab", **{"x": 1}),
    describe("a", None),
    collect(1),
    collect(2),
    [f() for f in [lambda: n for n in range(2)]],
    [f() for f in [lambda n=n: n for n in range(2)]],
)
fails(lambda: describe())
fails(lambda: describe("a", 1, size=2))

total = 0


def counter():
    count = 0

    def advance():
        global total
        nonlocal count
        count, total = count + 1, total + 10
        return count

    return advance


advance = counter()
record(advance(), advance(), total)


def prefixed(prefix):
    def decorate(function):
        @functools.wraps(function)
        def wrapper(*arguments, **keywords):
            return prefix + function(*arguments, **keywords)

        return wrapper

    return decorate


@prefixed("a-")
@prefixed("b-")
@functools.lru_cache(maxsize=None)
def label(name):
    record("worked out")
    return name


record(label("x"), label("x"), label.__name__)

for limit in (2, 9):
    for number in range(4):
        if number == 0:
            continue
        if number == limit:
            break
    else:
        record("not found")
    record(number)
while number:
    number -= 1
else:
    record("ended")


class ConfigError(ValueError):
    def __init__(self, key):
        super().__init__(f"{key} is missing")
        self.key = key


def attempt(error):
    try:
        if error:
            raise error
    except (KeyError, ConfigError) as caught:
        return repr(caught), str(caught)
    except OSError:
        raise RuntimeError("wrapped") from None
    except Exception:
        raise
    else:
        return "fine"
    finally:
        record("finally")


record(attempt(None), attempt(ConfigError("region")), attempt(KeyError), str(ValueError(1, 2)))
fails(lambda: attempt(FileNotFoundError()))
fails(lambda: attempt(TypeError("x")))
try:
    assert total < 0, "too large"
except AssertionError as error:
    record(str(error))


@contextmanager
def section(name):
    record(f"open {name}")
    try:
        yield name.upper()
    finally:
        record(f"close {name}")


class Quiet:
    def __enter__(self):
        return self

    def __exit__(self, kind, error, trace):
        record(kind is ZeroDivisionError)
        return True


def inside():
    with section("a") as outer, section("b") as inner:
        return outer + inner


record(inside())
with Quiet(), section("c"):
    record(1 / 0)
with suppress(KeyError):
    record({}["a"])


@dataclass
class Point:
    x: int
    y: int


for subject in [1, "a", None, True, [1, 2, 3], (), {"kind": "web", "port": 80}, Point(0, 5), Point(1, 1), 2.5]:
    match subject:
        case True:
            record("true")
        case 1 | "a" as found:
            record(found)
        case None:
            record("none")
        case [head, *tail]:
            record(head, tail)
        case {"kind": "web", **others}:
            record(others)
        case Point(0, y=height):
            record(height)
        case float(amount) if amount > 2:
            record(amount)
        case _:
            record("other")


def flatten(items):
    for item in items:
        if isinstance(item, list):
            yield from flatten(item)
        else:
            yield item


record(list(flatten([1, [2, [3]]])), sum(n for n in range(4)), __name__)
logging.basicConfig(level=logging.ERROR)
logging.getLogger(__name__).info("a %s", "b")


def ports(port):
    while True:
        port += 1
        if port % 3 == 0:
            continue
        record(f"offers {port}")
        yield port


def twice(items):
    for item in items:
        if item is None:
            return
        yield from (item, item)
    else:
        yield "end"


offers = ports(0)
record("made", next(offers), next(port for port in offers if port > 3), list(zip("ab", twice(offers))))
record(list(twice([1, None, 2])), list(twice([1])), any(1 / n for n in [1, 0]))
scale = 1
scaled = (n * scale for n in range(3))
scale = 10
record(list(scaled), list(scaled))
