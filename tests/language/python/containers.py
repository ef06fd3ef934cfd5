import copy
import functools
import itertools as it
import operator
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from collections.abc import Iterable, Mapping, Sequence

from record import fails, record

zones = ["c", "a", "b"]
record(
    zones + ["d"],
    zones * 2,
    zones[::-1],
    zones[-2:],
    zones.index("a"),
    zones.count("z"),
    sorted(zones, reverse=True),
    list(enumerate(zones, start=1)),
    list(zip(zones, range(9))),
    (1,) + (2,),
    (),
)
record(
    sorted(["bb", "a", "cc"], key=len, reverse=True),
    sorted([(2, "a"), (1, "b"), (1, "a")]),
    max(zones, key=lambda _: 0),
    min(3, 1),
    any([]),
    all([]),
    list(filter(None, [0, 1])),
    list(map(pow, [2, 3], [2, 2])),
)
items = [3, 1]
items.append(2)
items.extend((5, 4))
items.insert(-1, 9)
items.remove(1)
record(items.pop(), items.pop(0), items.copy(), items.sort(), items.copy(), items.reverse(), items.copy())
alias = items
items += [7]
items[1:3] = "xyz"
del items[0], items[-1:]
first, *middle, last = range(5)
(a, b), c = "ab", 1
record(
    alias,
    first,
    middle,
    last,
    a,
    b,
    c,
    [*zones, *"de"],
    [1, 2] < [1, 3],
    (1, 2) == [1, 2],
    [y for x in [[1, 2], [3]] for y in x if y != 2],
    [z for x in range(4) if (z := x * x) > 1],
    z,
)
record(
    list(range(10, 0, -3)),
    len(range(1, 10, 4)),
    range(5)[-1],
    2**31 in range(1, 2**32),
    4 in range(1, 9, 2),
    list(reversed(range(3))),
    list(range(3, 1)),
    list(range(9)[2:4]),
    bool(range(0)),
)

tags = {"team": "web", 2: "two", (1, "a"): None}
record(
    tags,
    tags.get("x"),
    tags.get("x", 1),
    tags[1, "a"],
    tags[2.0],
    list(tags),
    tags.keys(),
    list(tags.values()),
    len(tags.items()),
    ("team", "web") in tags.items(),
    tags | {"team": "db"},
    {**tags, 2: 0},
)
record(
    dict(a=1),
    dict([("a", 1)], b=2),
    dict(zip("ab", (1, 2))),
    dict.fromkeys("aba", 0),
    {v: k for k, v in {"a": 1}.items()},
    {"a": 1, "b": 2} == {"b": 2, "a": 1},
    dict(OrderedDict(b=1)),
    list(reversed(tags)),
)
keys = tags.keys()
tags.setdefault("list", []).append(1)
tags.update({"team": "ops"}, extra=True)
tags |= {"last": 0}
record(
    tags.pop(2),
    tags.pop("none", None),
    tags.popitem(),
    list(keys),
    sorted(keys & {"team", "x"}),
    sorted({"q", "team"} - keys),
    {"a": 1}.keys() == {"a"},
    {True: "a"}[1],
    {1: "a", 1.0: "b"},
)

ports = {443, 80}
ports.add(22)
ports.discard(1)
ports |= {8080}
frozen = other = frozenset(ports)
other |= {1}
record(
    sorted(ports),
    sorted(ports & {80, 1}),
    sorted(ports - {80}),
    sorted(ports ^ {80, 1}),
    sorted(ports.union([1], [2])),
    {80} < ports,
    ports <= ports,
    {1} >= ports,
    ports.issuperset([22]),
    ports.isdisjoint([1]),
    set(),
    {1},
    len(frozen),
    frozen == ports,
    sorted({x % 2 for x in ports}),
)
for work in [
    lambda: zones[3],
    lambda: tags["none"],
    lambda: [].pop(),
    lambda: zones.index("z"),
    lambda: ports.remove(0),
    lambda: next(iter([])),
    lambda: list(zip("a", "bc", strict=True)),
    lambda: dict(["abc"]),
    lambda: [1] + (2,),
]:
    fails(work)
try:
    tags["none"]
except KeyError as error:
    record(error.args, str(error))

numbers = iter(range(6))
for number in numbers:
    if number == 1:
        break
record(
    next(numbers),
    4 in numbers,
    list(numbers),
    next(numbers, "end"),
    next((z for z in zones if z < "c"), None),
    list(zip(*[iter(range(4))] * 2)),
)

groups = defaultdict(list)
for word in ["ab", "ac", "b"]:
    groups[word[0]].append(word)
counts = Counter("abracadabra")
counts["z"] += 1
queue = deque([1, 2, 3])
queue.appendleft(0)
queue.append(4)
queue.rotate(2)
record(
    dict(groups),
    "q" in groups,
    groups.get("q"),
    counts.most_common(2),
    counts["q"],
    dict(counts),
    len(counts),
    counts.total(),
    queue.popleft(),
    queue.pop(),
    list(queue),
    bool(deque()),
)
Rule = namedtuple("Rule", "port, protocol", defaults=["tcp"])
rule = Rule(80)
port, protocol = rule
record(
    rule,
    rule.port,
    rule[1],
    rule._replace(port=1),
    rule._asdict(),
    rule == (80, "tcp"),
    Rule._fields,
    port,
    protocol,
    "%d/%s" % rule,
    {rule: 1}[80, "tcp"],
)
record(
    [isinstance(value, kind) for value in ({}, [], "a", 1) for kind in (Mapping, Sequence, Iterable)],
    isinstance(True, int),
    isinstance(1, (str, float)),
    isinstance(None, str | None),
    type([]) is list,
    type(1.0).__name__,
)

shared = [1]
original = {"a": shared, "b": shared, "c": (shared, rule)}
deep, shallow = copy.deepcopy(original), copy.copy(original)
deep["a"].append(2)
shared.append(3)
record(deep, shallow)

counter = it.count(10, 5)
record(
    next(counter),
    next(counter),
    list(zip("abc", it.cycle([1, 2]))),
    list(it.islice(it.count(), 2, 8, 3)),
    list(it.repeat("x", 2)),
    list(it.takewhile(lambda n: n < 3, it.count())),
    list(it.dropwhile(bool, [1, 0, 1])),
)
record(
    list(it.chain("ab", [1])),
    list(it.chain.from_iterable([[1], [2]])),
    list(it.product("ab", [1, 2])),
    list(it.combinations("abc", 2)),
    list(it.permutations("abc", 2)),
    list(it.zip_longest("ab", [1], fillvalue=0)),
)
record(
    [(key, list(group)) for key, group in it.groupby("aabca")],
    list(it.accumulate([1, 2, 3], operator.mul)),
    list(it.pairwise("abc")),
    list(it.starmap(pow, [(2, 3)])),
    list(it.compress("abc", [1, 0, 1])),
)
record(
    functools.reduce(operator.or_, [{"a": 1}, {"b": 2}], {}),
    functools.partial(int, base=2)("11"),
    operator.itemgetter(1, 0)("ab"),
    operator.attrgetter("port")(rule),
    operator.methodcaller("split", "-")("a-b"),
)
record(sorted([1, 3, 2], key=functools.cmp_to_key(lambda a, b: b - a)))
