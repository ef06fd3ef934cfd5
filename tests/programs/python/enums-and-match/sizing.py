import enum


class Stage(enum.Enum):
    DEVELOPMENT = "dev"
    STAGING = "stg"
    PRODUCTION = "prd"

    @property
    def backup_days(self):
        return {Stage.PRODUCTION: 35, Stage.STAGING: 7}.get(self, 0)


class Size(enum.IntEnum):
    SMALL = enum.auto()
    MEDIUM = enum.auto()
    LARGE = 8
    HUGE = enum.auto()


class UnsupportedSize(ValueError):
    def __init__(self, size):
        super().__init__(f"{size.name.title()} is over budget")
        self.size = size


def instance_class(size):
    match size:
        case Size.SMALL | Size.MEDIUM:
            return f"db.t4g.{size.name.lower()}"
        case Size.LARGE:
            return "db.r6g.large"
        case _:
            raise UnsupportedSize(size)


def storage(disk):
    match disk:
        case None:
            return {"allocated_storage": 20}
        case [int(least), most] if least < most:
            return {"allocated_storage": least, "max_allocated_storage": most}
        case {"gigabytes": gigabytes, **rest}:
            return {"allocated_storage": gigabytes, "storage_type": "gp3", **rest}
    raise ValueError(f"cannot read {disk!r}")
