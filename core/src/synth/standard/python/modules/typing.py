"""`typing`. The names that only annotate are in Rust."""

from twinform import act_as, annotated_in, members_of, unchanged, unsupported

TYPE_CHECKING = False
final = overload = override = unchanged


def cast(typ, val):
    return val


def NewType(name, tp):
    return unchanged


class NamedTuple:
    def __init_subclass__(cls):
        if names := tuple(annotated_in(cls)):
            cls.__match_args__ = cls._fields = names
            cls._field_defaults = {name: value for name, value in members_of(cls).items() if name in names}

    def __init__(self, /, *values, **named):
        if type(self) is NamedTuple:
            unsupported("a named tuple that NamedTuple() makes")
        given = {**self._field_defaults, **dict(zip(self._fields, values)), **named}
        if len(values) > len(self._fields) or given.keys() != set(self._fields):
            raise TypeError(f"{type(self).__name__}() needs {', '.join(self._fields)}")
        self.__dict__.update(given)
        act_as(self, tuple(given[name] for name in self._fields))

    def __repr__(self):
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in self._asdict().items())})"

    @classmethod
    def _make(cls, values):
        return cls(*values)

    def _asdict(self):
        return dict(zip(self._fields, self))

    def _replace(self, /, **changes):
        return type(self)(**{**self._asdict(), **changes})
