"""`shutil`. What is written or removed is seen only by the program itself and by its assets."""

import os

from twinform import copy_files, read_file, unknown, write_file

which = unknown("shutil.which")


def copyfile(src, dst):
    write_file(dst, read_file(src))
    return dst


def copy(src, dst):
    return copyfile(src, os.path.join(dst, os.path.basename(src)) if os.path.isdir(dst) else dst)


copy2 = copy


def copytree(src, dst, *, dirs_exist_ok=False):
    os.makedirs(dst, exist_ok=dirs_exist_ok)
    copy_files(src, dst)
    return dst


def rmtree(path, ignore_errors=False):
    if not ignore_errors or os.path.isdir(path):
        os.remove(path)
