"""`collections`"""

import typing

from twinform import act_as, unsupported, with_factory

abc = typing
OrderedDict = dict


def defaultdict(factory=None, /, *source, **entries):
    return with_factory(dict(*source, **entries), factory)


def namedtuple(typename, field_names, *, defaults=()):
    names = tuple(field_names.replace(",", " ").split() if isinstance(field_names, str) else field_names)

    class Named(typing.NamedTuple):
        __name__ = typename
        __match_args__ = _fields = names

    Named._field_defaults = dict(zip(names[len(names) - len(defaults) :], defaults))
    return Named


class Counter:
    def __init__(self, source=(), /, **counts):
        self._counts = {}
        act_as(self, self._counts)
        self.update(source, **counts)

    def __getitem__(self, key):
        return self._counts.get(key, 0)

    def __repr__(self):
        return f"Counter({dict(self.most_common()) or ''})"

    def __add__(self, other):
        unsupported("arithmetic on counters")

    __sub__ = __and__ = __or__ = __add__

    def update(self, source=(), /, **counts):
        pairs = source.items() if isinstance(source, dict) else [(key, 1) for key in source]
        for key, count in [*pairs, *counts.items()]:
            self[key] += count

    def copy(self):
        return Counter(self)

    def total(self):
        return sum(self.values())

    def elements(self):
        return (key for key, count in self.items() for _ in range(count))

    def most_common(self, n=None):
        return sorted(self.items(), key=lambda pair: pair[1], reverse=True)[:n]


class deque:
    def __init__(self, iterable=()):
        self._items = list(iterable)
        act_as(self, self._items)

    def __repr__(self):
        return f"deque({self._items})"

    def appendleft(self, item):
        self._items.insert(0, item)

    def popleft(self):
        return self._items.pop(0)

    def rotate(self, n=1):
        cut = -n % (len(self) or 1)
        self._items[:] = self._items[cut:] + self._items[:cut]
