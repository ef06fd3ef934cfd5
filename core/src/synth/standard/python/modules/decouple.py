"""The package `python-decouple`, with a `.env` file."""

import os

from dotenv import find_dotenv
from twinform import parse_dotenv, read_file, supply, unsupported

_MISSING = object()


class UndefinedValueError(Exception):
    pass


def config(option, default=_MISSING, cast=None):
    if find_dotenv("settings.ini"):
        unsupported("settings.ini")
    if file := find_dotenv():
        # Unlike dotenv, it has no comments after a value, and no escapes.
        lines = [line for line in read_file(file).decode().splitlines() if line.split("=")[0].strip() == option]
        if any("#" in line or "\\" in line for line in lines):
            unsupported(f"a # or a backslash in the value of {option}")
        supply(parse_dotenv("\n".join(lines)))
    value = _required(option) if default is _MISSING else os.getenv(option, default)
    if cast is bool:
        return _to_bool(str(value))
    return value if cast is None else cast(value)


def Csv(cast=str, delimiter=",", post_process=list):
    def split(value):
        if any(mark in (value or "") for mark in "'\"\\#"):
            unsupported("quotes in a list of decouple")
        return post_process(cast(part.strip()) for part in (value or "").split(delimiter) if part)

    return split


def _required(option):
    try:
        return os.environ[option]
    except KeyError:
        raise UndefinedValueError(f"{option} not found. Declare it as envvar or define a default value.") from None


def _to_bool(text):
    if text.lower() not in ("", "y", "yes", "t", "true", "on", "1", "n", "no", "f", "false", "off", "0"):
        raise ValueError(f"Invalid truth value: {text}")
    return text.lower() in ("y", "yes", "t", "true", "on", "1")
