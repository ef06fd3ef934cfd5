"""`functools`"""

from twinform import set_own, unchanged


def reduce(function, iterable, /, *initial):
    items = [*initial, *iterable]
    if not items:
        raise TypeError("reduce() of empty iterable with no initial value")
    total = items[0]
    for item in items[1:]:
        total = function(total, item)
    return total


class partial:
    def __init__(self, func, /, *args, **keywords):
        self.func, self.args, self.keywords = func, args, keywords

    def __call__(self, /, *args, **keywords):
        return self.func(*self.args, *args, **{**self.keywords, **keywords})


def wraps(wrapped):
    def update(wrapper):
        wrapper.__name__, wrapper.__wrapped__ = getattr(wrapped, "__name__", wrapper.__name__), wrapped
        return wrapper

    return update


def lru_cache(maxsize=128):
    return lru_cache()(maxsize) if callable(maxsize) else lambda function: _remembering(function, maxsize)


def cache(function):
    return _remembering(function, None)


def _remembering(function, most):
    results = {}

    @wraps(function)
    def remember(*args, **keywords):
        key = (args, tuple(keywords.items()))
        result = results[key] = results.pop(key) if key in results else function(*args, **keywords)
        if most is not None and len(results) > most:
            del results[next(iter(results))]
        return result

    remember.cache_clear = results.clear
    return remember


def cached_property(function):
    def read(self):
        value = function(self)
        write(self, value)
        return value

    def write(self, value):
        set_own(self, function.__name__, value)

    return property(read, write)


def cmp_to_key(compare):
    class Key:
        def __init__(self, value):
            self.value = value

        def __lt__(self, other):
            return compare(self.value, other.value) < 0

        def __eq__(self, other):
            return compare(self.value, other.value) == 0

    return Key


# The machine derives every order from `__lt__` and `__eq__`.
total_ordering = unchanged
