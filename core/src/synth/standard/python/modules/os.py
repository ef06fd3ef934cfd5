"""`os`, as it is on Linux and macOS. A folder is listed in the order of its names, where Python promises none."""

import posixpath
import typing

from twinform import environment, list_folder, make_folder, missing, remove_files, unknown, working_folder

path = posixpath
environ, getenv, getcwd = environment, environment.get, working_folder
name, sep, linesep, pathsep, curdir, pardir = "posix", "/", "\n", ":", ".", ".."
remove = unlink = remove_files
fspath, PathLike = str, typing.PathLike
getlogin, popen, system, urandom = (
    unknown(f"os.{function}") for function in ("getlogin", "popen", "system", "urandom")
)


def listdir(path="."):
    return list_folder(path)


def walk(top):
    if path.isdir(top):
        names = listdir(top)
        folders = [name for name in names if path.isdir(path.join(top, name))]
        yield str(top), folders, [name for name in names if name not in folders]
        for name in folders:
            yield from walk(path.join(top, name))


def makedirs(name, mode=0o777, exist_ok=False):
    if path.isfile(name) or path.exists(name) and not exist_ok:
        raise FileExistsError(f"{name} exists already")
    make_folder(name)


def mkdir(name, mode=0o777):
    parent = path.dirname(path.abspath(name))
    if not path.isdir(parent):
        missing(parent)
    makedirs(name)
