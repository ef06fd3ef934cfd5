"""The decorators of `jsii`. The library here needs no telling what a class implements."""

from twinform import unchanged

Number = int | float


def implements(*interfaces):
    return unchanged


def interface(**options):
    return unchanged


member = interface
