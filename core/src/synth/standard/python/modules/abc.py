"""`abc`. It only makes wrong programs fail, so here it does nothing."""

from twinform import unchanged

abstractmethod = unchanged


class ABC:
    pass
