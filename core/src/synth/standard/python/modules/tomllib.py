"""`tomllib`, and the packages `tomli` and `toml`, for reading."""

import os

from twinform import parse_toml, read_file

loads = parse_toml


class TOMLDecodeError(ValueError):
    """A text that is not valid stops the evaluation, so nothing raises it."""


def load(file):
    return loads(file.read() if isinstance(file, open) else read_file(os.fspath(file)))
