"""All that is known about one night. None of it is secret. It is stored: a new field needs a default."""

from dataclasses import dataclass
from enum import StrEnum

from bot.table.players import Person
from bot.table.setup import Options, Venue

LEAST_PEOPLE, MOST_PEOPLE = 2, 24
MOST_ROUNDS, USUAL_ROUNDS = 5, 3


class Stage(StrEnum):
    LOBBY = "lobby"
    ROUND = "round"
    BREAK = "break"
    OVER = "over"


class Attendance(StrEnum):
    IN = "in"
    SITTING_OUT = "sitting_out"
    LEFT = "left"


class EarlyEnd(StrEnum):
    IDLE = "idle"
    STOPPED = "stopped"
    TOO_FEW = "too_few"
    NO_THREADS = "no_threads"
    CHANNEL_GONE = "channel_gone"


class Obstacle(StrEnum):
    """Why Discord refuses a thread."""

    FORBIDDEN = "forbidden"
    TOO_MANY_THREADS = "too_many_threads"


@dataclass(frozen=True, slots=True)
class Member:
    number: int  # all else refers to a member by this, so that a user id is stored in one place
    person: Person | None  # None once they have asked to be forgotten
    attendance: Attendance = Attendance.IN


@dataclass(frozen=True, slots=True)
class Score:
    points: float  # whole or half, so sums are exact
    fields: int


@dataclass(frozen=True, slots=True)
class Match:
    """One table of one round."""

    seats: tuple[int, ...]  # members
    thread_id: int | None = None
    begun: bool = False
    walked_out: tuple[int, ...] = ()  # members whose leaving the game has been noted
    done: bool = False
    scores: tuple[Score, ...] = ()  # by seat; none if it had no result

    @property
    def unopened(self) -> bool:
        return not (self.begun or self.done)


@dataclass(frozen=True, slots=True)
class NightState:
    id: int
    venue: Venue
    options: Options
    length: int  # in rounds
    members: tuple[Member, ...]  # in the order of their last joining
    opened_at: float
    host_acted_at: float
    deadline: float  # of the lobby, the round or the break
    stage: Stage = Stage.LOBBY
    rounds: tuple[tuple[Match, ...], ...] = ()
    round_began_at: float = 0
    cutting: bool = False  # the round's tables are to be scored as they stand
    obstacle: Obstacle | None = None
    early_end: EarlyEnd | None = None  # in a round, it takes effect once the tables are done
    revision: int = 0  # counts commits

    @property
    def over(self) -> bool:
        return self.stage is Stage.OVER

    @property
    def round(self) -> int:
        """The present one, or in a break the last. The first is 1."""
        return len(self.rounds)

    @property
    def matches(self) -> tuple[Match, ...]:
        return self.rounds[-1] if self.rounds else ()

    @property
    def playing(self) -> dict[int, Person]:
        """Those who want a seat in the next round, by their number."""
        return {
            member.number: member.person
            for member in self.members
            if member.person and member.attendance is Attendance.IN
        }

    @property
    def host(self) -> int | None:
        """The user id of whoever has been in the longest."""
        return next((person.user_id for person in self.playing.values()), None)

    def member(self, user_id: int) -> Member | None:
        return next((each for each in self.members if each.person and each.person.user_id == user_id), None)

    def includes(self, user_id: int) -> bool:
        member = self.member(user_id)
        return member is not None and member.attendance is not Attendance.LEFT

    def match_of(self, member: Member) -> Match | None:
        """The one that they are in now."""
        unfinished = (match for match in self.matches if not match.done)
        return next((m for m in unfinished if member.number in set(m.seats) - set(m.walked_out)), None)
