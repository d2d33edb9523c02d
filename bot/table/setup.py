"""What is settled when a table opens. Games of different kinds differ only in this. It is stored."""

from dataclasses import asdict, dataclass, field, replace
from datetime import date
from enum import StrEnum

from bot.computer.memory import Level
from bot.game.pieces import Variant
from bot.table.luck import LuckSource, SystemLuck


class Language(StrEnum):
    EN = "en"
    PL = "pl"


@dataclass(frozen=True, slots=True)
class Venue:
    """Where the table stands. A thread is a channel like any other."""

    guild_id: int  # 0 for a DM
    channel_id: int

    @property
    def in_dm(self) -> bool:
        return not self.guild_id


@dataclass(frozen=True, slots=True)
class Options:
    variant: Variant = Variant.HARD
    hourglass: int = 100
    turn_timer: int = 60
    language: Language = Language.EN
    coordinates: bool = False
    level: Level | None = None  # None: the lobby offers every level
    thread: bool = False  # whether a thread of its own was asked for


@dataclass(frozen=True, slots=True)
class Choices:
    """The options that someone has given, to a command or as a server's defaults. None is no choice."""

    variant: Variant | None = None
    hourglass: int | None = None
    turn_timer: int | None = None
    language: Language | None = None
    coordinates: bool | None = None
    level: Level | None = None
    thread: bool | None = None

    def over(self, options: Options) -> Options:
        return replace(options, **{name: value for name, value in asdict(self).items() if value is not None})


class Stakes(StrEnum):
    """What a result counts for."""

    SERVER = "server"  # its server's stats and ratings
    PRIVATE = "private"  # the player's own stats, in the DM
    DAILY = "daily"  # H16
    LESSON = "lesson"  # nothing

    @property
    def for_one(self) -> bool:
        return self is Stakes.DAILY or self is Stakes.LESSON


@dataclass(frozen=True, slots=True)
class Score:
    """Of a game for one."""

    right: int
    multis: int
    turns: int


@dataclass(frozen=True, slots=True)
class DailyTry:
    day: date  # on which it began
    streak: int  # with this one, if it is played to its end
    computer: Score  # the hard one's, on the same deal
    origin: Venue  # where it was asked for


@dataclass(frozen=True, slots=True)
class Run:
    """The games that led to a rematch."""

    games: int
    wins: dict[int, int]  # by user id; a computer's key is -1 for the first, -2 for the second…


@dataclass(frozen=True, slots=True)
class NightTable:
    """A game's place in a game night."""

    night: int
    round: int
    table: int
    standings_url: str


@dataclass(frozen=True, slots=True)
class Setup:
    venue: Venue
    options: Options = field(default_factory=Options)
    stakes: Stakes = Stakes.SERVER
    luck: LuckSource = field(default_factory=SystemLuck)
    run: Run | None = None
    night: NightTable | None = None
    daily: DailyTry | None = None
    rematch_of: int | None = None  # a game's id
