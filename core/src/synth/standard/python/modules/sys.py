"""`sys`, as it is for a program that the `app` command starts."""

from twinform import entry_arguments, entry_file, ignore, unknown
from twinform import exit as leave

argv = [entry_file, *entry_arguments]
maxsize = 0x7FFF_FFFF_FFFF_FFFF
executable, platform = unknown("sys.executable()"), unknown("sys.platform()")
version_info = (3, 11, 0, "final", 0)
exit = leave


class _Stream:
    write = flush = ignore


# As a class and not an object, `print` knows it for no file.
stdout = stderr = _Stream
