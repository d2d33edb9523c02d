"""What everyone at the table saw happen. An event never holds a token that has been covered."""

from dataclasses import dataclass
from enum import StrEnum

from bot.game import moves
from bot.game.moves import Move
from bot.game.pieces import Token
from bot.game.state import Step
from bot.game.view import View


class Happening(StrEnum):
    """Stored, so not to be renamed."""

    PLACED = "placed"
    KEPT = "kept"
    PUT_BACK = "put_back"
    DECLINED = "declined"
    MISSED = "missed"
    EXCHANGE_WON = "exchange_won"
    EXCHANGE_LOST = "exchange_lost"
    TIMED_OUT = "timed_out"
    LEFT = "left"


@dataclass(frozen=True, slots=True)
class Event:
    what: Happening
    seat: int
    token: Token | None = None


def event_of(before: View, move: Move, after: View) -> Event | None:
    """It is given views alone, so it cannot tell a secret."""
    mover = before.active
    match move:
        case moves.Place():
            won = before.step is Step.PLACE
            return Event(Happening.EXCHANGE_WON if won else Happening.PLACED, mover, before.hand)
        case moves.PlaceKept(seat=seat):
            return Event(Happening.PLACED, seat, Token.MULTI)
        case moves.Keep():
            return Event(Happening.KEPT, mover, Token.MULTI)
        case moves.Exchange():
            return Event(Happening.PUT_BACK, mover)
        case moves.Pass() if before.step is Step.DECIDE:
            return Event(Happening.DECLINED, mover)
        case moves.Cover() if not before.seats[mover].left:
            return Event(Happening.EXCHANGE_LOST if before.named else Happening.MISSED, mover)
        case moves.TimeOut():
            return Event(Happening.LEFT if after.seats[mover].left else Happening.TIMED_OUT, mover)
        case moves.Leave(seat=seat):
            return Event(Happening.LEFT, seat)
    return None
