"""`shlex`, for writing."""

import re


def quote(s):
    return s if re.fullmatch(r"[\w@%+=:,./-]+", s, re.ASCII) else "'" + s.replace("'", "'\"'\"'") + "'"


def join(split_command):
    return " ".join(map(quote, split_command))
