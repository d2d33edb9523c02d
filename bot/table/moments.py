"""Splits a finished game into the moments that Replay steps through: the deal, each turn and the end."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from bot.game import moves
from bot.game.moves import Move
from bot.game.pieces import Token
from bot.game.replay import replay
from bot.game.review import known_matches
from bot.game.state import Game, Step

_WORTH_A_STOP = (moves.Place, moves.PlaceKept, moves.Keep, moves.Leave)


@dataclass(frozen=True, slots=True)
class Deed:
    """One move, with the positions around it and the mistake in it, if the review counts one."""

    move: Move
    before: Game
    after: Game
    walked_past: int | None = None  # for a miss, the slot of a match that had been shown
    wanted: Token | None = None  # for a token on a wrong field, the colour that the card has there

    @property
    def seat(self) -> int:
        """Give the seat that moved. A move that the bot makes belongs to the seat whose turn it is."""
        return getattr(self.move, "seat", self.before.active)

    @property
    def mistake(self) -> bool:
        return self.walked_past is not None or self.wanted is not None


@dataclass(frozen=True, slots=True)
class Moment:
    """The deal with its hourglass, one whole turn, or the end."""

    before: Game  # of a turn, once its dice are rolled
    after: Game
    deeds: tuple[Deed, ...] = ()  # in order, with those made out of turn


def moments_of(finished: Game, log: Iterable[Move]) -> list[Moment]:
    """List a game's moments. Raises `Refused` or `ValueError` if the log does not lead to its end."""
    deeds = list(_deeds(finished, log))
    if not deeds or deeds[-1].after.faces != finished.faces:
        raise ValueError("the log is not whole")
    moments = []
    for _, grouped in groupby(deeds, key=_turn_of):
        turn = tuple(grouped)
        rolled = next((deed.after for deed in turn if isinstance(deed.move, moves.Roll)), turn[0].before)
        moments.append(Moment(rolled, turn[-1].after, turn))
    return [*moments, Moment(finished, finished)]


def _turn_of(deed: Deed) -> int:
    """Give a move's turn, or 0 in the hourglass. A game that stops before a roll stops in the last turn."""
    return deed.before.turn - (isinstance(deed.move, moves.CutShort) and deed.before.step is Step.ROLL)


def _deeds(finished: Game, log: Iterable[Move]) -> Iterator[Deed]:
    """Play the log again, and mark the mistakes in it."""
    shown: set[int] = set()
    for before, move, after in replay(finished, log):
        walked_past = wanted = None
        if isinstance(move, moves.Flip):
            if move.slot in after.misses:
                in_plain_sight, covered = known_matches(before, shown)
                walked_past = next(iter(in_plain_sight + covered), None)
            shown.add(move.slot)
        elif isinstance(move, moves.Place) and before.hand:
            colour = before.seats[move.seat].card[move.field]
            wanted = None if before.hand.matches(colour) else colour
        yield Deed(move, before, _before_scoring(before, move, after), walked_past, wanted)


def _before_scoring(before: Game, move: Move, after: Game) -> Game:
    """Give the position after a move, without the kept Multis that the game's end places (H10)."""
    if after.ending is None:
        return after
    placed = (move.seat, move.field) if isinstance(move, moves.Place | moves.PlaceKept) else None
    seats = []
    for number, (old, new) in enumerate(zip(before.seats, after.seats, strict=True)):
        board = tuple(new.board[at] if (number, at) == placed else was for at, was in enumerate(old.board))
        seats.append(replace(new, board=board, kept=new.kept + new.placed_at_end, placed_at_end=0))
    return replace(after, seats=tuple(seats))


def next_mistake(moments: list[Moment], seat: int | None, after: int) -> int | None:
    """Find the next moment with a mistake by this seat, starting again from the first after the last."""
    own = [
        number
        for number, moment in enumerate(moments)
        if any(deed.mistake and deed.seat == seat for deed in moment.deeds)
    ]
    return min(own, key=lambda number: (number <= after, number), default=None)


def next_highlight(moments: list[Moment], after: int) -> int:
    """Find the next moment in which a token is placed or kept or someone leaves, or else the end."""
    for number in range(after + 1, len(moments)):
        if any(isinstance(deed.move, _WORTH_A_STOP) for deed in moments[number].deeds):
            return number
    return len(moments) - 1
