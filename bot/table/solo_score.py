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
        return -self.right, self.multis, self.turns
