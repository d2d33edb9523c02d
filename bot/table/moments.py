"""Splits a finished game into the moments that Replay steps through."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from bot.game import moves
from bot.game.moves import Move
from bot.game.replay import replay
from bot.game.review import known_matches
from bot.game.state import Game

# These moves get no moment of their own, since the moments around them show their effect.
_UNSEEN = (moves.EndHourglass, moves.Roll, moves.Cover, moves.Declare, moves.CutShort)


@dataclass(frozen=True, slots=True)
class Moment:
    move: Move | None  # None for the deal and for the end
    before: Game
    after: Game  # with the dice of the move, even if it ended the turn
    seat: int | None = None  # whose move it is
    mistake: bool = False  # as the review counts them
    walked_past: int | None = None  # the slot of a match that had been shown


def moments_of(finished: Game, log: Iterable[Move]) -> list[Moment]:
    """List a game's moments. Raises `Refused` or `ValueError` if the log does not lead to its end."""
    played = list(replay(finished, log))
    if not played or played[-1][2].faces != finished.faces:
        raise ValueError("the log is not whole")
    dealt = played[0][0]
    moments = [Moment(None, dealt, dealt)]
    shown: set[int] = set()
    for before, move, after in played:
        if isinstance(move, _UNSEEN):
            continue
        seat = before.active if isinstance(move, moves.TimeOut) else move.seat
        held = replace(after, active=before.active, dice=before.dice, step=before.step, turn=before.turn)
        moment = Moment(move, before, held, seat)
        if isinstance(move, moves.Flip):
            in_plain_sight, covered = known_matches(before, shown)
            if move.slot in after.misses and (known := in_plain_sight + covered):
                moment = replace(moment, mistake=True, walked_past=known[0])
            shown.add(move.slot)
        elif isinstance(move, moves.Place) and before.hand:
            moment = replace(moment, mistake=not before.hand.matches(before.seats[seat].card[move.field]))
        moments.append(moment)
    return [*moments, Moment(None, finished, finished)]


def next_mistake(moments: list[Moment], seat: int | None, after: int) -> int | None:
    """Find the number of a seat's next mistake, starting again from the first after the last."""
    own = [number for number, moment in enumerate(moments) if moment.mistake and moment.seat == seat]
    return min((each for each in own if each != after), key=lambda each: (each < after, each), default=None)
