"""`datetime`. A length of time is worked out; a point in time is an outside value."""

from twinform import unknown, unsupported

UTC = unknown("datetime.UTC")
date = unknown("date")
datetime = unknown("datetime")
timezone = unknown("timezone")


class timedelta:
    def __init__(self, days=0, seconds=0, *, minutes=0, hours=0, weeks=0):
        total = (((weeks * 7 + days) * 24 + hours) * 60 + minutes) * 60 + seconds
        if total % 1:
            unsupported("a part of a second")
        self.days, self.seconds = divmod(int(total), 86400)

    def total_seconds(self):
        return float(self.days * 86400 + self.seconds)

    def __add__(self, other):
        return timedelta(self.days + other.days, self.seconds + other.seconds)

    def __mul__(self, factor):
        return timedelta(seconds=self.total_seconds() * factor)

    __rmul__ = __mul__

    def __eq__(self, other):
        return isinstance(other, timedelta) and self.total_seconds() == other.total_seconds()

    def __lt__(self, other):
        return self.total_seconds() < other.total_seconds()
