"""`types`"""

NoneType = type(None)


class SimpleNamespace:
    def __init__(self, /, **fields):
        self.__dict__.update(fields)

    def __getattr__(self, name):
        raise AttributeError(f"'types.SimpleNamespace' object has no attribute {name!r}")

    def __eq__(self, other):
        return isinstance(other, SimpleNamespace) and vars(self) == vars(other)

    def __repr__(self):
        return f"namespace({', '.join(f'{name}={value!r}' for name, value in vars(self).items())})"


def MappingProxyType(mapping):
    """A change through it makes the real program fail."""
    return mapping
