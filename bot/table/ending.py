"""Leaving, stopping and being forgotten."""

from dataclasses import replace

from bot.game import moves
from bot.game.moves import Refused
from bot.table import lobby, play
from bot.table.change import Change
from bot.table.events import Event, Happening
from bot.table.phases import Closing, Phase
from bot.table.players import Erased
from bot.table.refusals import TableRefusal
from bot.table.state import TableState

VOTE_SECONDS = 120  # so that a wish to stop cannot be used against its maker later in the game


def leave(change: Change, user_id: int) -> None:
    """H13, H15."""
    seat, counted = change.seat(user_id), change.state.counts
    if change.state.phase is Phase.LOBBY:
        lobby.vacate(change, seat)
        return
    if not counted:
        change.set(excused=(*change.state.excused, seat))
    play.make_move(change, moves.Leave(seat))
    if change.state.phase is Phase.FINISHED and not counted:
        change.set(phase=Phase.CLOSED, closing=Closing.TOO_FEW)
    play.start_if_all_ready(change)


def stop(change: Change, user_id: int, *, moderator: bool) -> None:
    """H15. It may be only a vote."""
    change.require_open()
    state = change.state
    if moderator and state.seat_of(user_id) is None:
        agreed = True
    elif (state.rated and state.counts) or state.setup.night:
        agreed = _vote_to_stop(change, change.seat(user_id))
    elif not (agreed := moderator or state.seat_of(user_id) == state.host):
        raise Refused(TableRefusal.MAY_NOT_STOP)
    if agreed:
        change.set(stopped_by=user_id)
        change.close(Closing.STOPPED)


def _vote_to_stop(change: Change, seat: int) -> bool:
    votes = {voter: at for voter, at in change.state.stop_votes if change.now < at + VOTE_SECONDS}
    votes[seat] = change.now
    change.set(stop_votes=tuple(votes.items()))
    change.announce(Event(Happening.WANTS_TO_STOP, seat))
    return all(each in votes for each in change.state.present)


def score_as_it_stands(change: Change) -> None:
    """A game that does not count yet is closed instead."""
    if not change.state.counts:
        change.close(Closing.CUT_SHORT)
    elif not change.state.over:
        play.make_move(change, moves.CutShort())


def without(state: TableState, user_id: int) -> TableState:
    """The same table, with nothing that leads to this person."""
    erased, run = state.seat_of(user_id), state.setup.run
    if run:
        run = replace(run, wins={winner: wins for winner, wins in run.wins.items() if winner != user_id})
    return replace(
        state,
        setup=replace(state.setup, run=run),
        players=tuple(Erased() if seat == erased else player for seat, player in enumerate(state.players)),
        removed=tuple(each for each in state.removed if each != user_id),
        stopped_by=None if state.stopped_by == user_id else state.stopped_by,
    )
