"""`contextlib`"""

from functools import wraps

from twinform import managed_by


def contextmanager(function):
    @wraps(function)
    def start(*arguments, **keywords):
        return managed_by({"function": function, "arguments": arguments, "keywords": keywords})

    return start


@contextmanager
def nullcontext(enter_result=None):
    yield enter_result


@contextmanager
def suppress(*exceptions):
    try:
        yield
    except exceptions:
        return
