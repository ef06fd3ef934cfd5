"""`copy`"""

from enum import Enum

from twinform import blank, identity_of, unsupported


def copy(x):
    if _is_constant(x) or isinstance(x, tuple):
        return x
    if type(x) in (list, dict, set):
        return x.copy()
    if hasattr(type(x), "__copy__") or hasattr(type(x), "__deepcopy__"):
        unsupported("a class that copies itself")
    duplicate = blank(x)
    duplicate.__dict__.update(x.__dict__)
    return duplicate


def deepcopy(x):
    return _deep(x, {})


def _deep(value, copies):
    if _is_constant(value):
        return value
    if isinstance(value, tuple):
        items = [_deep(item, copies) for item in value]
        return tuple(items) if type(value) is tuple else value._make(items)
    if identity_of(value) not in copies:
        duplicate = copies[identity_of(value)] = copy(value)
        if type(value) is list:
            duplicate[:] = [_deep(item, copies) for item in value]
        elif type(value) is not set:
            entries = duplicate if type(value) is dict else duplicate.__dict__
            entries.update({key: _deep(item, copies) for key, item in entries.items()})
    return copies[identity_of(value)]


def _is_constant(value):
    return identity_of(value) is None or isinstance(value, (Enum, frozenset, range))
