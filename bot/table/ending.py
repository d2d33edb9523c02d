"""Edits that take a person out of a game, or end it early."""

from dataclasses import replace

from bot.game import moves, rules
from bot.game.moves import Refused
from bot.game.scoring import standings
from bot.table import lobby, play
from bot.table.draft import TableDraft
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
        _stop_alone(draft, user_id)
    elif (state.rated and state.counts) or state.kind.stop_needs_all_votes:
        if _vote(draft, draft.seat(user_id), to_score=False):
            if len(draft.state.voters) > 1:
                draft.close(Closing.AGREED)
            else:
                _stop_alone(draft, user_id)
    elif moderator or state.seat_of(user_id) == state.host_seat:
        _stop_alone(draft, user_id)
    else:
        raise Refused(TableRefusal.MAY_NOT_STOP)


def _stop_alone(draft: TableDraft, user_id: int) -> None:
    """Close the game on one person's word. That must not save them from a loss."""
    state, behind = draft.state, False
    if state.counts:
        as_it_stands = standings(rules.play(draft.game, moves.CutShort()))
        behind = any(each.seat == state.seat_of(user_id) and each.place > 1 for each in as_it_stands)
    draft.state = replace(state, stopped_by=user_id, stopped_while_behind=behind)
    draft.close(Closing.STOPPED)


def cut_short(draft: TableDraft, asked_by: int | None) -> None:
    """End a night's game as it stands. For someone who sits in one that counts, it is only a vote (H15)."""
    state = draft.state
    if state.over:
        return
    if not state.counts:
        draft.close(Closing.CUT_SHORT)
    elif asked_by is None or state.seat_of(asked_by) is None:
        play.make_move(draft, moves.CutShort())
    elif asked_by in state.taking_part:
        _vote_to_score(draft, asked_by)


def agree_to_score(draft: TableDraft, user_id: int) -> None:
    """Add this person's vote to a request to score the game as it stands."""
    draft.seat(user_id)
    if not draft.state.asked_to_score:
        raise Refused(TableRefusal.REQUEST_LAPSED)
    _vote_to_score(draft, user_id)


def _vote_to_score(draft: TableDraft, user_id: int) -> None:
    # It takes a rival's vote, or whoever is ahead could take their win while the others are away.
    if _vote(draft, draft.seat(user_id), to_score=True) and len(draft.state.voters) > 1:
        play.make_move(draft, moves.CutShort())


def drop_lapsed_votes(draft: TableDraft) -> None:
    votes = tuple(vote for vote in draft.state.stop_votes if draft.now + 0.01 < vote[1] + VOTE_SECONDS)
    draft.state = replace(draft.state, stop_votes=votes)


def _vote(draft: TableDraft, seat: int, *, to_score: bool) -> bool:
    """Count a vote, and say whether everyone present has now voted. Votes for the other ending are void."""
    drop_lapsed_votes(draft)
    votes = dict(draft.state.stop_votes) if draft.state.votes_are_to_score == to_score else {}
    votes[seat] = draft.now
    draft.state = replace(draft.state, stop_votes=tuple(votes.items()), votes_are_to_score=to_score)
    return all(each in votes for each in draft.state.present)
