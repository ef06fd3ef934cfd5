"""`pathlib`, as it is on Linux and macOS."""

import os

from twinform import find_files, unsupported


class Path:
    def __init__(self, *segments):
        whole = os.path.join("", *segments)
        if whole.startswith("//"):
            unsupported("a path that starts with two slashes")
        self.root = self.anchor = "/" if whole.startswith("/") else ""
        self._steps = [step for step in whole.split("/") if step not in ("", ".")]

    def __str__(self):
        return self.root + "/".join(self._steps) or "."

    as_posix = __fspath__ = __str__

    def __truediv__(self, other):
        return Path(self, other)

    def __rtruediv__(self, other):
        return Path(other, self)

    def __eq__(self, other):
        return isinstance(other, Path) and self.parts == other.parts

    def __lt__(self, other):
        return self.parts < other.parts

    def __hash__(self):
        return hash(self.parts)

    parts = property(lambda self: (*self.root, *self._steps))
    name = property(lambda self: self._steps[-1] if self._steps else "")
    stem = property(lambda self: self.name.removesuffix(self.suffix))
    parent = property(lambda self: Path(self.root + "/".join(self._steps[:-1])))
    parents = property(lambda self: (self.parent, *self.parent.parents) if self._steps else ())

    @property
    def suffix(self):
        stem, dot, ending = self.name.rpartition(".")
        return dot + ending if stem and ending else ""

    @property
    def suffixes(self):
        return [] if self.name.endswith(".") else ["." + ending for ending in self.name.lstrip(".").split(".")[1:]]

    @staticmethod
    def cwd():
        return Path(os.getcwd())

    @staticmethod
    def home():
        return Path("~").expanduser()

    def joinpath(self, *others):
        return Path(self, *others)

    def with_name(self, name):
        return self.parent / name

    def with_stem(self, stem):
        return self.with_name(stem + self.suffix)

    def with_suffix(self, suffix):
        return self.with_name(self.stem + suffix)

    def is_absolute(self):
        return bool(self.root)

    def is_relative_to(self, other):
        return Path(other) in (self, *self.parents)

    def relative_to(self, other):
        if not self.is_relative_to(other):
            raise ValueError(f"{str(self)!r} is not in the subpath of {str(other)!r}")
        return Path(*self.parts[len(Path(other).parts) :])

    def absolute(self):
        return Path.cwd() / self

    def resolve(self):
        return Path(os.path.abspath(self))

    def expanduser(self):
        return Path(os.path.expanduser(self))

    exists, is_file, is_dir = os.path.exists, os.path.isfile, os.path.isdir

    def iterdir(self):
        return (self / name for name in os.listdir(self))

    def glob(self, pattern):
        found = (self / path for path in find_files(self, pattern, True))
        return filter(Path.is_dir, found) if pattern.endswith("**") else found

    def rglob(self, pattern):
        return self.glob("**/" + pattern)

    def open(self, mode="r", **options):
        return open(self, mode, **options)

    def read_text(self, encoding=None):
        return self.open(encoding=encoding).read()

    def read_bytes(self):
        return self.open("rb").read()

    def write_text(self, data, encoding=None):
        return self.open("w", encoding=encoding).write(data)

    def write_bytes(self, data):
        return self.open("wb").write(data)

    def mkdir(self, mode=0o777, parents=False, exist_ok=False):
        if not (exist_ok and self.is_dir()):
            (os.makedirs if parents else os.mkdir)(self)

    def unlink(self, missing_ok=False):
        if not missing_ok or self.exists():
            os.remove(self)


PurePath = PosixPath = PurePosixPath = Path
