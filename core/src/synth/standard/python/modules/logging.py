"""`logging`, which changes no result."""

from twinform import ignore

NOTSET, DEBUG, INFO, WARNING, ERROR, CRITICAL = range(0, 60, 10)
WARN = WARNING


class Logger:
    debug = info = warning = warn = error = exception = critical = log = ignore
    setLevel = addHandler = setFormatter = ignore


Formatter = FileHandler = NullHandler = StreamHandler = getLogger = Logger
basicConfig = debug = info = warning = error = exception = critical = log = disable = ignore
