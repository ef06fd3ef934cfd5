"""`operator`"""

from functools import reduce


def itemgetter(*keys):
    return lambda owner: _one_or_all([owner[key] for key in keys])


def attrgetter(*names):
    return lambda owner: _one_or_all([reduce(getattr, name.split("."), owner) for name in names])


def methodcaller(name, /, *arguments, **keywords):
    return lambda owner: getattr(owner, name)(*arguments, **keywords)


def _one_or_all(values):
    return values[0] if len(values) == 1 else tuple(values)


add, sub, mul = (lambda a, b: a + b), (lambda a, b: a - b), (lambda a, b: a * b)
truediv, floordiv, mod = (lambda a, b: a / b), (lambda a, b: a // b), (lambda a, b: a % b)
and_, or_, xor = (lambda a, b: a & b), (lambda a, b: a | b), (lambda a, b: a ^ b)
eq, lt, le = (lambda a, b: a == b), (lambda a, b: a < b), (lambda a, b: a <= b)
ne, gt, ge = (lambda a, b: a != b), (lambda a, b: a > b), (lambda a, b: a >= b)
getitem, contains, neg, not_ = (lambda a, b: a[b]), (lambda a, b: b in a), (lambda a: -a), (lambda a: not a)
concat, truth = add, bool
