"""`os.path`. Links are taken for what they lead to."""

from twinform import environment, kind_at, read_file, unsupported, working_folder

sep, curdir, pardir = "/", ".", ".."


def exists(path):
    return kind_at(path) is not None


def isfile(path):
    return kind_at(path) == "file"


def isdir(path):
    return kind_at(path) == "folder"


def getsize(path):
    return len(read_file(path))


def isabs(path):
    return str(path).startswith("/")


def join(first, *others):
    joined = str(first)
    for path in map(str, others):
        if isabs(path):
            joined = path
        else:
            joined += path if not joined or joined.endswith("/") else "/" + path
    return joined


def split(path):
    head, slash, tail = str(path).rpartition("/")
    return head.rstrip("/") or head + slash, tail


def dirname(path):
    return split(path)[0]


def basename(path):
    return split(path)[1]


def splitext(path):
    stem, dot, extension = str(path).rpartition(".")
    return (stem, dot + extension) if basename(stem).strip(".") and "/" not in extension else (str(path), "")


def normpath(path):
    path = str(path)
    slashes = len(path) - len(path.lstrip("/"))
    root, kept = "//" if slashes == 2 else "/" if slashes else "", []
    for step in path.split("/"):
        if step == ".." and kept and kept[-1] != "..":
            kept.pop()
        elif step not in ("", ".") and not (step == ".." and root):
            kept.append(step)
    return root + "/".join(kept) or "."


def abspath(path):
    return normpath(join(working_folder(), path))


realpath = abspath


def relpath(path, start="."):
    steps, others = ([step for step in abspath(it).split("/") if step] for it in (path, start))
    while steps and others and steps[0] == others[0]:
        del steps[0], others[0]
    return "/".join([".."] * len(others) + steps) or "."


def expanduser(path):
    first, slash, rest = str(path).partition("/")
    if first.startswith("~") and first != "~":
        unsupported("the home of another user")
    return (environment["HOME"] if first == "~" else first) + slash + rest
