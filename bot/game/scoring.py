"""Scores, the tie-break and places (R13, H11)."""

from dataclasses import dataclass

from bot.game.pieces import Board, Card, Token
from bot.game.state import Game


@dataclass(frozen=True, slots=True)
class Standing:
    seat: int
    place: int
    score: int
    multis: int
    left: bool


def right_fields(card: Card, board: Board) -> list[bool]:
    return [token is not None and token.matches(colour) for colour, token in zip(card, board, strict=True)]


def standings(game: Game) -> list[Standing]:
    """Rank the seats, best first. Everyone who left shares the last place (H13)."""
    scores = [sum(right_fields(seat.card, seat.board)) for seat in game.seats]
    multis = [seat.board.count(Token.MULTI) for seat in game.seats]
    merits = [(-1, 0) if seat.left else (scores[i], -multis[i]) for i, seat in enumerate(game.seats)]
    ranked = [
        Standing(i, 1 + sum(other > merits[i] for other in merits), scores[i], multis[i], seat.left)
        for i, seat in enumerate(game.seats)
    ]
    return sorted(ranked, key=lambda standing: standing.place)


def tie_break_decided(ranked: list[Standing]) -> bool:
    stayed = [standing for standing in ranked if not standing.left]
    return any(a.score == b.score and a.place != b.place for a in stayed for b in stayed)
