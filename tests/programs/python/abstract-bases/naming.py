from abc import ABC, abstractmethod


class Convention(ABC):
    separator = "-"

    @property
    @abstractmethod
    def prefix(self) -> str:
        """What every name starts with."""

    def __call__(self, name: str) -> str:
        return self.separator.join((self.prefix, name))

    def __str__(self) -> str:
        return f"{self.__class__.__name__}({self.prefix!r})"


class TeamConvention(Convention):
    def __init__(self, team: str):
        self.__team = team

    @classmethod
    def from_email(cls, address: str) -> "TeamConvention":
        team, _, _ = address.partition("@")
        return cls(team.replace(".", "_"))

    @property
    def prefix(self) -> str:
        return self.__team
