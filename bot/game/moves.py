"""The moves of the game, and the reasons for which a move is refused."""

from dataclasses import dataclass
from enum import Enum, auto

from bot.game.pieces import Dice, Token


@dataclass(frozen=True, slots=True)
class Flip:
    seat: int
    slot: int


@dataclass(frozen=True, slots=True)
class Place:
    seat: int
    field: int


@dataclass(frozen=True, slots=True)
class Exchange:
    seat: int


@dataclass(frozen=True, slots=True)
class Declare:
    """A move that names the colour to look for in an exchange (R10)."""

    seat: int
    colour: Token


@dataclass(frozen=True, slots=True)
class Keep:
    seat: int


@dataclass(frozen=True, slots=True)
class Pass:
    """A move on the PSTRO! face that skips the second pick, or leaves a match in the pool (H6)."""

    seat: int


@dataclass(frozen=True, slots=True)
class PlaceKept:
    seat: int
    field: int


@dataclass(frozen=True, slots=True)
class Leave:
    seat: int


@dataclass(frozen=True, slots=True)
class ComeBack:
    seat: int


@dataclass(frozen=True, slots=True)
class CutShort:
    """A move that ends the game early and scores it as it stands."""


@dataclass(frozen=True, slots=True)
class EndHourglass:
    pass


@dataclass(frozen=True, slots=True)
class Roll:
    dice: Dice


@dataclass(frozen=True, slots=True)
class Cover:
    """A move that turns the missed tokens face down again."""


@dataclass(frozen=True, slots=True)
class TimeOut:
    """A move made for the active player when the turn's timer runs out (H13)."""


TurnMove = Flip | Place | Exchange | Declare | Keep | Pass
Move = TurnMove | PlaceKept | Leave | ComeBack | CutShort | EndHourglass | Roll | Cover | TimeOut


class Refusal(Enum):
    GAME_OVER = auto()
    STILL_STUDYING = auto()
    HAS_LEFT = auto()
    NOT_YOUR_TURN = auto()
    REVEALING = auto()
    TOKEN_IN_HAND = auto()
    NAME_A_COLOUR = auto()
    NOT_NOW = auto()
    NO_SUCH_PLACE = auto()
    SLOT_EMPTY = auto()
    ALREADY_PICKED = auto()
    NEEDS_FACE_DOWN = auto()
    FIELD_TAKEN = auto()
    NOTHING_TO_PLACE = auto()


class Refused(Exception):
    """A refused move or request, which changed nothing. The reason is a member of any refusal enum."""

    def __init__(self, reason: Enum) -> None:
        super().__init__(reason.name)
        self.reason = reason
