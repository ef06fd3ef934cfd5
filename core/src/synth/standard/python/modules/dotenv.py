"""The package `python-dotenv`."""

import os
import re

from twinform import calling_folder, parse_dotenv, read_file, supply


def find_dotenv(filename=".env", raise_error_if_not_found=False, usecwd=False):
    folder = os.getcwd() if usecwd else calling_folder()
    while not os.path.isfile(os.path.join(folder, filename)):
        if folder == "/":
            if raise_error_if_not_found:
                raise OSError("File not found")
            return ""
        folder = os.path.dirname(folder)
    return os.path.join(folder, filename)


def dotenv_values(dotenv_path=None, *, verbose=False, interpolate=True, encoding="utf-8"):
    file = find_dotenv() if dotenv_path is None else dotenv_path
    values = {}

    def expand(match):
        name, default = match[1], match[2] or ""
        return values[name] if name in values else os.getenv(name, default)

    for name, value in parse_dotenv(read_file(file) if os.path.isfile(file) else "").items():
        is_final = not interpolate or value is None or "${" not in value
        values[name] = value if is_final else re.sub(r"\$\{([^}:]*)(?::-([^}]*))?\}", expand, value)
    return values


def load_dotenv(dotenv_path=None, *, override=False, **options):
    values = dotenv_values(dotenv_path, **options)
    supply(values, override)
    return bool(values)
