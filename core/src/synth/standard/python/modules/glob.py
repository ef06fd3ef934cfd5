"""`glob`"""

from twinform import find_files, unsupported


def glob(pathname, *, root_dir=".", recursive=False, include_hidden=False):
    if recursive and pathname.endswith("**"):
        unsupported("a pattern that ends in **")
    return find_files(root_dir, pathname if recursive else pathname.replace("**", "*"), include_hidden)


def iglob(pathname, **options):
    return iter(glob(pathname, **options))
