"""What everyone at the table saw happen. An event never holds a token that has been covered."""

from dataclasses import dataclass
from enum import StrEnum

from bot.game import moves
from bot.game.moves import Move
from bot.game.pieces import Token
from bot.game.state import Step
from bot.game.view import View


class Happening(StrEnum):
    """The type of an event. Its values are stored, so they must not be renamed."""

    PLACED = "placed"
    KEPT = "kept"
    PUT_BACK = "put_back"
    DECLINED = "declined"
    MISSED = "missed"
    HALF_MISSED = "half_missed"  # one of two picks
    EXCHANGE_WON = "exchange_won"
    EXCHANGE_LOST = "exchange_lost"
    CALLED = "called"
    TIMED_OUT = "timed_out"
    AWAY = "away"
    BACK = "back"
    LEFT = "left"
    NEW_HOST = "new_host"
    WANTS_TO_STOP = "wants_to_stop"  # only in older snapshots


@dataclass(frozen=True, slots=True)
class Event:
    what: Happening
    seat: int
    token: Token | None = None  # one that now lies on or beside a board
    slot: int | None = None  # its token may be named only while it lies face up
    field: int | None = None  # on which the token was placed


def events_of(before: View, move: Move, after: View) -> list[Event]:
    """List what a move did. It is given only public views, so no event can tell a secret."""
    events = [event] if (event := _event_of(before, move, after)) else []
    if after.caller is not None and before.caller is None:
        events.append(Event(Happening.CALLED, after.caller))
    return events


def _event_of(before: View, move: Move, after: View) -> Event | None:
    mover = before.active
    match move:
        case moves.Flip() if before.step is Step.GUESS:
            return Event(Happening.EXCHANGE_LOST if after.misses else Happening.EXCHANGE_WON, mover)
        case moves.Flip() | moves.Pass() if after.step is Step.REVEAL:
            return Event(Happening.HALF_MISSED if after.matches else Happening.MISSED, mover)
        case moves.Pass() if before.step is Step.DECIDE:
            return Event(Happening.DECLINED, mover)
        case moves.Place(field=field):
            return Event(Happening.PLACED, mover, before.hand, field=field)
        case moves.PlaceKept(seat=seat, field=field):
            return Event(Happening.PLACED, seat, Token.MULTI, field=field)
        case moves.Keep():
            return Event(Happening.KEPT, mover, Token.MULTI)
        case moves.Exchange():
            return Event(Happening.PUT_BACK, mover, slot=before.matches[0])
        case moves.TimeOut() if after.seats[mover].left:
            return Event(Happening.LEFT, mover)
        case moves.TimeOut():
            return Event(Happening.AWAY if after.seats[mover].away else Happening.TIMED_OUT, mover)
        case moves.ComeBack(seat=seat):
            return Event(Happening.BACK, seat)
        case moves.Leave(seat=seat):
            return Event(Happening.LEFT, seat)
    return None
