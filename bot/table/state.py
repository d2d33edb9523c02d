"""All that is known about one table. This is the stored snapshot: add fields with defaults, rename none."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto

from bot.computer.memory import Level, Memory
from bot.game.pieces import Variant
from bot.game.state import Game


class Language(StrEnum):
    EN = "en"
    PL = "pl"


@dataclass(frozen=True, slots=True)
class Options:
    variant: Variant = Variant.HARD
    hourglass: int = 100
    turn_timer: int = 60
    language: Language = Language.EN
    coordinates: bool = False
    level: Level | None = None  # None: the lobby offers every level


@dataclass(frozen=True, slots=True)
class Player:
    user_id: int | None  # None for a computer, and for a person who asked to be forgotten
    language: Language = Language.EN
    level: Level | None = None  # computers only
    memory: Memory | None = None
    ready: bool = False
    no_dm: bool = False


class Phase(StrEnum):
    LOBBY = "lobby"
    DEALING = "dealing"  # cards are on their way; the hourglass has not been turned yet
    HOURGLASS = "hourglass"
    PLAYING = "playing"
    FINISHED = "finished"
    CLOSED = "closed"  # ended without a result


class Closing(StrEnum):
    IDLE = "idle"
    STOPPED = "stopped"
    DESERTED = "deserted"
    UNREACHABLE = "unreachable"
    UNREADABLE = "unreadable"


class Nudge(StrEnum):
    """The one reminder of a turn."""

    PENDING = "pending"
    SHOWN = "shown"
    DONE = "done"


@dataclass(frozen=True, slots=True)
class TableState:
    id: int
    guild_id: int
    channel_id: int
    options: Options
    players: tuple[Player, ...]
    deadline: float
    phase: Phase = Phase.LOBBY
    game: Game | None = None
    revision: int = 0  # counts commits
    moves: int = 0  # the length of the move log
    stamp: int = 0  # counts steps of play; panel buttons carry it
    nudge: Nudge = Nudge.PENDING
    paused: bool = False
    closing: Closing | None = None

    @property
    def over(self) -> bool:
        return self.phase in (Phase.FINISHED, Phase.CLOSED)

    @property
    def people(self) -> list[int]:
        """The seats of the people who are still at the table."""
        return [
            seat
            for seat, player in enumerate(self.players)
            if player.user_id is not None and not (self.game and self.game.seats[seat].left)
        ]

    @property
    def host(self) -> int | None:
        """The person who has sat longest."""
        return next((self.players[seat].user_id for seat in self.people), None)

    def seat_of(self, user_id: int) -> int | None:
        return next((seat for seat, player in enumerate(self.players) if player.user_id == user_id), None)

    def cards_visible(self, now: float) -> bool:
        # The clock decides, so that cards go on time even if the hourglass's end cannot be saved.
        return self.phase is Phase.DEALING or (self.phase is Phase.HOURGLASS and now < self.deadline)


class TableRefusal(Enum):
    CHANNEL_BUSY = auto()
    NO_GAME_HERE = auto()
    NOT_SEATED = auto()
    ALREADY_SEATED = auto()
    ALREADY_READY = auto()
    ALREADY_BEGUN = auto()
    TABLE_FULL = auto()
    TOO_FEW = auto()
    HOST_ONLY = auto()
    MAY_NOT_STOP = auto()
    HOURGLASS_OVER = auto()
    STALE = auto()
    NOT_SAVED = auto()
