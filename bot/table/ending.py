"""Leaving, stopping and being forgotten."""

from dataclasses import replace

from bot.game import moves
from bot.game.moves import Refused
from bot.table import lobby, play
from bot.table.change import Change
from bot.table.phases import Closing, Phase
from bot.table.players import Erased
from bot.table.refusals import TableRefusal
from bot.table.state import TableState


def leave(change: Change, user_id: int) -> None:
    seat = change.seat(user_id)
    if change.state.phase is Phase.LOBBY:
        lobby.vacate(change, seat)
    else:
        play.make_move(change, moves.Leave(seat))
        play.start_if_all_ready(change)


def stop(change: Change, user_id: int, *, moderator: bool) -> None:
    change.require_open()
    if not moderator and change.state.seat_of(user_id) != change.state.host:
        raise Refused(TableRefusal.MAY_NOT_STOP)
    change.close(Closing.STOPPED)


def without(state: TableState, user_id: int) -> TableState:
    """The same table, with nothing that leads to this person."""
    erased = state.seat_of(user_id)
    players = (Erased() if seat == erased else player for seat, player in enumerate(state.players))
    return replace(state, players=tuple(players))
