"""The state of a game. Field names and enum values are stored in snapshots, so none may be renamed."""

from dataclasses import dataclass
from enum import StrEnum

from bot.game.pieces import Board, Card, Dice, Token


class Face(StrEnum):
    DOWN = "down"
    UP = "up"
    GONE = "gone"


class Step(StrEnum):
    """What the game is waiting for."""

    STUDY = "study"  # the hourglass to run out
    ROLL = "roll"
    PICK = "pick"
    SECOND_PICK = "second_pick"  # on the PSTRO! face
    REVEAL = "reveal"  # the misses to be covered
    DECIDE = "decide"  # Board, Exchange or Multi, for the token in hand
    DECLARE = "declare"  # the colour of an exchange
    GUESS = "guess"  # the token of an exchange
    PLACE = "place"  # a field for the token won by exchange
    OVER = "over"


class Ending(StrEnum):
    CALLED = "called"  # R11
    STALLED = "stalled"  # H12
    LAST_PLAYER = "last_player"  # H13
    CUT_SHORT = "cut_short"  # H15, H17


@dataclass(frozen=True, slots=True)
class Seat:
    card: Card
    board: Board
    kept: int = 0  # Multis kept for later
    placed_at_end: int = 0  # kept Multis that were put on the board when the game ended (H10)
    lost_turns: int = 0  # in a row
    left: bool = False
    away: bool = False  # H13
    helped: bool = False  # H14

    @property
    def full(self) -> bool:
        return None not in self.board


@dataclass(frozen=True, slots=True)
class Game:
    pool: tuple[Token, ...]  # never changes: `faces` says what became of each slot (H5)
    faces: tuple[Face, ...]
    seats: tuple[Seat, ...]
    first: int
    active: int
    step: Step = Step.STUDY
    turn: int = 0
    dice: Dice | None = None
    misses: tuple[int, ...] = ()  # slots to be covered
    matches: tuple[int, ...] = ()  # slots of matching tokens still to be used, the one in hand first
    named: Token | None = None  # the colour of the exchange under way
    caller: int | None = None  # the first seat to fill its board (R11)
    quiet_rounds: int = 0  # rounds begun since a token was last placed
    ending: Ending | None = None
    rulings: int = 1  # a key of RULINGS

    @property
    def hand(self) -> Token | None:
        if self.step in (Step.DECIDE, Step.PLACE):
            return self.pool[self.matches[0]]
        return None
