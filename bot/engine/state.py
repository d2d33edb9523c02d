"""What the engine needs of a stored state, and the draft in which the next one is made."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from random import Random
from typing import Generic, TypeVar

from bot.engine.venue import Venue


@dataclass(frozen=True, slots=True)
class State(ABC):
    """The base of the state of a table, a night or a morning post."""

    id: int
    revision: int = field(default=0, kw_only=True)  # counts commits

    @property
    @abstractmethod
    def venue(self) -> Venue: ...

    @property
    @abstractmethod
    def over(self) -> bool: ...

    @property
    def waits_for_channel(self) -> bool:
        """Whether it has yet to take its channel, which others may use until then."""
        return False

    @property
    def holds_channel(self) -> bool:
        """Whether it keeps others of its type out of its channel, until it is over."""
        return not self.waits_for_channel

    @property
    @abstractmethod
    def taking_part(self) -> set[int]:
        """The user ids of the people who have not left."""

    @property
    @abstractmethod
    def status(self) -> str:
        """A few words on how far it has got, which are logged whenever they change."""


S = TypeVar("S", bound=State)


class Draft(Generic[S]):
    """The next state in the making. An edit replaces `state`, and one that raises is thrown away."""

    def __init__(self, state: S, now: float, rng: Random) -> None:
        self.state, self.now, self.rng = state, now, rng
