"""The game's pieces: tokens, dice, cards and boards. R and H numbers refer to docs/rules.md."""

from dataclasses import dataclass
from enum import StrEnum


class Token(StrEnum):
    RED = "red"
    ORANGE = "orange"
    YELLOW = "yellow"
    GREEN = "green"
    BLUE = "blue"
    PURPLE = "purple"
    MULTI = "multi"

    def matches(self, colour: "Token | None") -> bool:
        return self is colour or self is Token.MULTI


class Luck(StrEnum):
    """A face of the luck die."""

    GREY = "grey"
    PSTRO = "pstro"
    MULTI = "multi"


class Variant(StrEnum):
    EASY = "easy"
    HARD = "hard"

    @property
    def fields(self) -> int:
        return 4 if self is Variant.EASY else 9  # R4


@dataclass(frozen=True, slots=True)
class Dice:
    colour: Token
    luck: Luck

    def allow(self, token: Token) -> bool:
        """Tell whether this roll lets the player take the token (R7–R9)."""
        return self.luck is Luck.MULTI or token.matches(self.colour)


Card = tuple[Token, ...]
Board = tuple[Token | None, ...]

MIN_PLAYERS, MAX_PLAYERS = 2, 4  # R1
COLOURS = tuple(token for token in Token if token is not Token.MULTI)  # H1
LUCK_DIE = (Luck.GREY,) * 4 + (Luck.PSTRO, Luck.MULTI)  # H2
MOST_OF_A_COLOUR_ON_A_CARD = 2  # H3


def full_pool(players: int) -> list[Token]:
    """List the pool's tokens: two of each colour and one Multi for every player (R2)."""
    return [*COLOURS, *COLOURS, Token.MULTI] * players


def empty_fields(board: Board) -> list[int]:
    return [field for field, token in enumerate(board) if token is None]
