"""`itertools`"""


def count(start=0, step=1):
    while True:
        yield start
        start += step


def cycle(iterable):
    items = list(iterable)
    while items:
        yield from items


def repeat(object, times=None):
    return (object for _ in (count() if times is None else range(times)))


def chain(*iterables):
    return chain.from_iterable(iterables)


chain.from_iterable = lambda iterables: (item for iterable in iterables for item in iterable)


def islice(iterable, *bounds):
    start, stop, step = (0, *bounds, 1) if len(bounds) == 1 else (*bounds, 1)[:3]
    index = 0
    if stop != 0:
        for item in iterable:
            if index >= (start or 0) and (index - (start or 0)) % (step or 1) == 0:
                yield item
            index += 1
            if index == stop:
                return


def product(*iterables, repeat=1):
    rows = [()]
    for pool in [tuple(iterable) for iterable in iterables] * repeat:
        rows = [(*row, item) for row in rows for item in pool]
    return iter(rows)


def combinations(iterable, r):
    pool = tuple(iterable)
    if r == 0:
        return iter([()])
    return ((item, *rest) for index, item in enumerate(pool) for rest in combinations(pool[index + 1 :], r - 1))


def permutations(iterable, r=None):
    pool = tuple(iterable)
    r = len(pool) if r is None else r
    if r == 0:
        return iter([()])
    return ((item, *rest) for at, item in enumerate(pool) for rest in permutations(pool[:at] + pool[at + 1 :], r - 1))


def zip_longest(*iterables, fillvalue=None):
    columns = [list(iterable) for iterable in iterables]
    length = max(map(len, columns), default=0)
    return zip(*(column + [fillvalue] * (length - len(column)) for column in columns))


def pairwise(iterable):
    items = list(iterable)
    return ((items[index - 1], items[index]) for index in range(1, len(items)))


def batched(iterable, n):
    items = tuple(iterable)
    return (items[start : start + n] for start in range(0, len(items), n))


def groupby(iterable, key=None):
    groups = []
    for item in iterable:
        name = item if key is None else key(item)
        if not groups or groups[-1][0] != name:
            groups.append((name, []))
        groups[-1][1].append(item)
    return ((name, iter(items)) for name, items in groups)


def accumulate(iterable, func=lambda total, item: total + item, *, initial=None):
    totals = [] if initial is None else [initial]
    for item in iterable:
        totals.append(func(totals[-1], item) if totals else item)
    return iter(totals)


def takewhile(predicate, iterable):
    for item in iterable:
        if not predicate(item):
            return
        yield item


def dropwhile(predicate, iterable):
    items = list(iterable)
    return iter(items[len(list(takewhile(predicate, items))) :])


def filterfalse(predicate, iterable):
    return (item for item in iterable if not (predicate or bool)(item))


def compress(data, selectors):
    return (item for item, is_selected in zip(data, selectors) if is_selected)


def starmap(function, iterable):
    return (function(*arguments) for arguments in iterable)
