"""All that is known about one night. None of it is secret. It is stored: a new field needs a default."""

from dataclasses import dataclass, field
from enum import StrEnum

from bot.engine.state import Draft, State
from bot.engine.venue import ServerChannel
from bot.table.options import Options
from bot.table.players import Person

LEAST_PEOPLE, MOST_PEOPLE = 2, 24
MOST_ROUNDS, USUAL_ROUNDS = 5, 3


class Stage(StrEnum):
    """How far a night has got."""

    ANNOUNCED = "announced"
    LOBBY = "lobby"
    ROUND = "round"
    BREAK = "break"
    OVER = "over"


class Attendance(StrEnum):
    IN = "in"
    SITTING_OUT = "sitting_out"
    LEFT = "left"


class EarlyEnd(StrEnum):
    """Why a night ended before its last round did."""

    IDLE = "idle"
    MISSED = "missed"  # it was announced, and could not open in time
    STOPPED = "stopped"
    TOO_FEW = "too_few"
    NO_THREADS = "no_threads"
    CHANNEL_GONE = "channel_gone"
    RESTORED = "restored"  # the database was put back from a backup, and the night may have moved on since


class Obstacle(StrEnum):
    """Why Discord refuses a thread."""

    FORBIDDEN = "forbidden"
    TOO_MANY_THREADS = "too_many_threads"
    TOO_FAST = "too_fast"  # it has asked for a wait
    OUTAGE = "outage"


@dataclass(frozen=True, slots=True)
class Member:
    """Someone who has joined the night."""

    number: int  # seats and points refer to a member by this, so they outlast a forgotten user id
    person: Person | None  # None once they have asked to be forgotten
    attendance: Attendance = Attendance.IN


@dataclass(frozen=True, slots=True)
class NightScore:
    """What one game gave one member."""

    points: float  # whole or half, so sums are exact
    fields: int


@dataclass(frozen=True, slots=True)
class NightTable:
    """One table of one round."""

    seats: tuple[int, ...]  # members
    thread_id: int | None = None
    begun: bool = False
    walked_out: tuple[int, ...] = ()  # members whose leaving the game has been noted
    done: bool = False
    scores: tuple[NightScore, ...] = ()  # by seat; none if it had no result

    @property
    def unopened(self) -> bool:
        return not (self.begun or self.done)


@dataclass(frozen=True, slots=True)
class Announcement:
    """The time, host and reminders of a night that was announced in advance."""

    starts_at: int  # a time of day, unlike the night's other times
    host_id: int | None  # None once they have asked to be forgotten
    to_call: tuple[int, ...] = ()  # the user ids of those who pressed Remind me
    queued: bool = False  # its time came while its channel had another night
    opened: bool = False
    seen: bool = False  # its lobby and its call have been posted, or someone has joined


@dataclass(frozen=True, slots=True)
class NightState(State):
    venue: ServerChannel = field()  # without field(), State.venue would become the default
    options: Options
    length: int  # in rounds
    members: tuple[Member, ...]  # in the order of their last joining
    opened_at: float
    host_acted_at: float
    deadline: float  # of the lobby, the round or the break; a start cuts it to that stage's length
    stage: Stage = Stage.LOBBY
    rounds: tuple[tuple[NightTable, ...], ...] = ()
    round_began_at: float = 0
    cutting: bool = False  # the round's tables are to be scored as they stand
    obstacle: Obstacle | None = None
    threads_at: float = 0  # when the wait that Discord asked for ends
    early_end: EarlyEnd | None = None  # in a round, it takes effect once the tables are done
    cut_by: int | None = None  # the member who asked for the cutting: their own game must agree (H15)
    stopped_by: int | None = None  # a user id
    announcement: Announcement | None = None

    @property
    def over(self) -> bool:
        return self.stage is Stage.OVER

    @property
    def waits_for_channel(self) -> bool:
        return self.stage is Stage.ANNOUNCED

    @property
    def status(self) -> str:
        return f"{self.stage} ({self.round} of {self.length})"

    @property
    def taking_part(self) -> set[int]:
        return {m.person.user_id for m in self.members if m.person and m.attendance is not Attendance.LEFT}

    @property
    def user_ids(self) -> set[int]:
        """The user ids of everyone whom the state names."""
        to_call = self.announcement.to_call if self.announcement else ()
        members = (member.person.user_id for member in self.members if member.person)
        return {each for each in (*members, *to_call, self.announced_by, self.stopped_by) if each}

    @property
    def announced_by(self) -> int | None:
        return self.announcement.host_id if self.announcement else None

    @property
    def yet_to_be_seen(self) -> bool:
        """Whether it is announced, and people have yet to be shown its lobby."""
        return self.announcement is not None and not (self.announcement.seen or self.members)

    @property
    def round(self) -> int:
        """The number of the round under way, from 1. In a break, that of the round just played."""
        return len(self.rounds)

    @property
    def tables(self) -> tuple[NightTable, ...]:
        """The tables of the present round."""
        return self.rounds[-1] if self.rounds else ()

    @property
    def playing(self) -> dict[int, Person]:
        """The people who want a seat in the next round, by their member's number."""
        return {
            member.number: member.person
            for member in self.members
            if member.person and member.attendance is Attendance.IN
        }

    @property
    def too_few(self) -> bool:
        return len(self.playing) < LEAST_PEOPLE

    @property
    def host_id(self) -> int | None:
        """The user id of whoever has been in the longest."""
        return next((person.user_id for person in self.playing.values()), None)

    def member(self, user_id: int) -> Member | None:
        return next((each for each in self.members if each.person and each.person.user_id == user_id), None)

    def takes_place_in(self, channel_id: int) -> bool:
        """Say whether this is the night's channel, or the thread of one of its tables."""
        threads = (table.thread_id for tables in self.rounds for table in tables)
        return channel_id == self.venue.channel_id or channel_id in threads

    def has_had_a_seat(self, member: Member) -> bool:
        return any(member.number in table.seats for tables in self.rounds for table in tables)

    def table_of(self, member: Member) -> NightTable | None:
        """Find the table at which a member is playing, or is about to."""
        unfinished = (table for table in self.tables if not table.done)
        return next((t for t in unfinished if member.number in set(t.seats) - set(t.walked_out)), None)


NightDraft = Draft[NightState]
