"""The score of a game for one (H16)."""

from dataclasses import dataclass

from bot.game.scoring import standings
from bot.game.state import Game


@dataclass(frozen=True, slots=True)
class SoloScore:
    right: int  # fields
    multis: int  # on the board
    turns: int

    @classmethod
    def of(cls, finished: Game) -> "SoloScore":
        (standing,) = standings(finished)
        return cls(standing.score, standing.multis, finished.turn)

    def order(self) -> tuple[int, int, int]:
        """Give a key that sorts the best score first."""
        return -self.right, self.turns, self.multis


@dataclass(frozen=True, slots=True)
class Placing:
    """Where a try at the daily deal stood when it ended, and what came next."""

    place: int | None  # on its server, or else among everyone. None if it was too late for the lists.
    finishers: int
    next_deal_at: int | None  # a time of day, or None if that deal had already come
