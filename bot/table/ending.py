"""Edits that take a person out of a game, or end it early."""

from dataclasses import replace

from bot.game import moves
from bot.game.moves import Refused
from bot.table import lobby, play
from bot.table.draft import TableDraft
from bot.table.events import Event, Happening
from bot.table.phases import Closing, Phase
from bot.table.refusals import TableRefusal

VOTE_SECONDS = 120  # a vote to stop expires, so that others cannot complete it much later


def leave(draft: TableDraft, user_id: int) -> None:
    """Take a person out of the game. It costs them nothing until the game counts (H13, H15)."""
    seat, counted = draft.seat(user_id), draft.state.counts
    if draft.state.phase is Phase.LOBBY:
        lobby.vacate(draft, seat)
        return
    if not counted and seat not in draft.state.excused:
        draft.state = replace(draft.state, excused=(*draft.state.excused, seat))
    play.make_move(draft, moves.Leave(seat))
    if draft.state.phase is Phase.FINISHED and not counted:
        draft.state = replace(draft.state, phase=Phase.CLOSED, closing=Closing.TOO_FEW)
    play.start_if_all_ready(draft)


def stop(draft: TableDraft, user_id: int, *, moderator: bool) -> None:
    """Stop the game with no result, or count this person's vote where everyone must agree (H15)."""
    draft.require_open()
    state = draft.state
    if moderator and state.seat_of(user_id) is None:
        agreed = True
    elif (state.rated and state.counts) or state.kind.stop_needs_all_votes:
        agreed = _vote_to_stop(draft, draft.seat(user_id))
    elif not (agreed := moderator or state.seat_of(user_id) == state.host_seat):
        raise Refused(TableRefusal.MAY_NOT_STOP)
    if agreed:
        draft.state = replace(draft.state, stopped_by=user_id)
        draft.close(Closing.STOPPED)


def _vote_to_stop(draft: TableDraft, seat: int) -> bool:
    """Count a vote, and say whether everyone present has now voted."""
    votes = {voter: at for voter, at in draft.state.stop_votes if draft.now < at + VOTE_SECONDS}
    votes[seat] = draft.now
    draft.state = replace(draft.state, stop_votes=tuple(votes.items()))
    draft.announce(Event(Happening.WANTS_TO_STOP, seat))
    return all(each in votes for each in draft.state.present)


def score_as_it_stands(draft: TableDraft) -> None:
    """End the game now with a result, or with none if it does not count yet."""
    if not draft.state.counts:
        draft.close(Closing.CUT_SHORT)
    elif not draft.state.over:
        play.make_move(draft, moves.CutShort())
