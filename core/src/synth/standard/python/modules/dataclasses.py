"""`dataclasses`"""

from copy import deepcopy
from typing import Any

from twinform import annotated_in, bases_of, members_of

MISSING = object()
InitVar = KW_ONLY = Any


class FrozenInstanceError(AttributeError):
    pass


class Field:
    def __init__(
        self,
        *,
        default=MISSING,
        default_factory=MISSING,
        init=True,
        repr=True,
        compare=True,
        metadata=None,
        kw_only=None,
    ):
        self.default, self.default_factory, self.metadata = default, default_factory, metadata or {}
        self.init, self.repr, self.compare, self.kw_only = init, repr, compare, kw_only


field = Field


def dataclass(
    cls=None,
    /,
    *,
    init=True,
    repr=True,
    eq=True,
    order=False,
    frozen=False,
    kw_only=False,
    slots=False,
    unsafe_hash=False,
):
    def complete(cls):
        own = members_of(cls)
        declared = own["__dataclass_fields__"] = _declared(cls, kw_only)
        methods = {
            "__init__": init and _initializer(cls, declared),
            "__repr__": repr and _describe,
            "__eq__": eq and _equal,
            "__lt__": order and (lambda self, other: _compared(self) < _compared(other)),
            "__hash__": (unsafe_hash or eq and frozen) and (lambda self: hash(_compared(self))),
            "__setattr__": frozen and _refuse_change,
            "__match_args__": tuple(name for name, it in declared.items() if it.init and not it.kw_only),
        }
        own.update({name: method for name, method in methods.items() if method is not False and name not in own})
        return cls

    return complete if cls is None else complete(cls)


def is_dataclass(obj):
    return hasattr(obj if isinstance(obj, type) else type(obj), "__dataclass_fields__")


def fields(class_or_instance):
    return tuple(it for it in class_or_instance.__dataclass_fields__.values() if not it.is_only_passed)


def replace(obj, /, **changes):
    return type(obj)(**{**{it.name: getattr(obj, it.name) for it in fields(obj) if it.init}, **changes})


def asdict(obj, *, dict_factory=dict):
    return _plain(obj, dict_factory)


def astuple(obj):
    return _plain(obj, lambda pairs: tuple(value for _, value in pairs))


def _declared(cls, kw_only):
    declared, own = {}, members_of(cls)
    for base in reversed(bases_of(cls)):
        declared.update(members_of(base).get("__dataclass_fields__", {}))
    for entry in annotated_in(cls):
        name, _, marker = entry.partition(": ")
        if marker == "KW_ONLY":
            kw_only = True
            continue
        default = getattr(cls, name, MISSING)
        it = declared[name] = default if isinstance(default, Field) else Field(default=default)
        it.name, it.is_only_passed = name, marker == "InitVar"
        it.kw_only = kw_only if it.kw_only is None else it.kw_only
        if it.default is MISSING:
            own.pop(name, None)
        else:
            own[name] = it.default
    return declared


def _initializer(cls, declared):
    by_position = [name for name, it in declared.items() if it.init and not it.kw_only]

    def initialize(self, /, *values, **named):
        given, passed = {**dict(zip(by_position, values)), **named}, []
        if len(given) < len(values) + len(named) or any(name not in declared for name in given):
            raise TypeError(f"{cls.__name__}() got an unexpected argument")
        for name, it in declared.items():
            if name in given:
                value = given[name]
            else:
                value = it.default if it.default_factory is MISSING else it.default_factory()
            if it.is_only_passed:
                passed.append(value)
            elif value is not MISSING:
                (object.__setattr__ if getattr(type(self), "__setattr__", None) is _refuse_change else setattr)(
                    self, name, value
                )
            elif it.init:
                raise TypeError(f"{cls.__name__}() needs the argument {name}")
        if hasattr(cls, "__post_init__"):
            self.__post_init__(*passed)

    return initialize


def _describe(self):
    shown = [f"{it.name}={getattr(self, it.name)!r}" for it in fields(self) if it.repr]
    return f"{type(self).__name__}({', '.join(shown)})"


def _compared(self):
    return tuple(getattr(self, it.name) for it in fields(self) if it.compare)


def _equal(self, other):
    return (
        _compared(self) == _compared(other)
        if isinstance(other, type(self)) and type(other) is type(self)
        else NotImplemented
    )


def _refuse_change(self, name, value):
    if name in self.__dataclass_fields__:
        raise FrozenInstanceError(f"cannot assign to field {name!r}")
    object.__setattr__(self, name, value)


def _plain(value, make):
    if hasattr(value, "__dataclass_fields__"):
        return make([(it.name, _plain(getattr(value, it.name), make)) for it in fields(value)])
    if isinstance(value, dict):
        return {key: _plain(item, make) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        items = [_plain(item, make) for item in value]
        return type(value)(items) if type(value) in (list, tuple) else value._make(items)
    return deepcopy(value)
