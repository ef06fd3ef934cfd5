"""The package `PyYAML`, for reading."""

from twinform import parse_yaml, unsupported

# They differ only in tags, which are refused.
SafeLoader = CSafeLoader = FullLoader = Loader = object()


class YAMLError(Exception):
    pass


def safe_load_all(stream):
    return iter(parse_yaml(stream.read() if isinstance(stream, open) else stream, "PyYAML"))


def safe_load(stream):
    first, *others = [*safe_load_all(stream)] or [None]
    if others:
        raise YAMLError("expected a single document in the stream")
    return first


def load(stream, Loader):
    return safe_load(stream) if Loader is SafeLoader else unsupported("this loader of YAML")


full_load = safe_load
