"""Edits that take a person out of a game, or end it early."""

from collections.abc import Collection
from dataclasses import replace
from math import inf

from bot.game import moves, rules
from bot.game.moves import Refused
from bot.game.scoring import standings
from bot.table import lobby, play
from bot.table.draft import TableDraft
from bot.table.phases import Closing, Phase
from bot.table.refusals import TableRefusal
from bot.table.state import TableState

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
        _vote(draft, draft.seat(user_id), to_score=False)
    elif moderator or state.seat_of(user_id) == state.host_seat:
        _stop_alone(draft, user_id)
    else:
        raise Refused(TableRefusal.MAY_NOT_STOP)


def give_way(draft: TableDraft, user_id: int) -> None:
    """Close a game with nobody present for this person's new one (H13), unless that spares them a loss."""
    state = draft.state
    if state.present or state.over:
        return
    if user_id in state.taking_part and _behind_another(draft, [draft.seat(user_id)]):
        raise Refused(TableRefusal.OWN_GAME_WAITS)
    draft.close(Closing.ABANDONED)


def _stop_alone(draft: TableDraft, user_id: int) -> None:
    behind = _behind_another(draft, [draft.state.seat_of(user_id)])
    draft.state = replace(draft.state, stopped_by=user_id, stopped_behind=behind)
    draft.close(Closing.STOPPED)


def _behind_another(draft: TableDraft, seats: Collection[int | None]) -> tuple[int, ...]:
    """List those of these seats that a seat outside them is ahead of, in a game that counts."""
    if not draft.state.counts:
        return ()
    as_it_stands = standings(rules.play(draft.game, moves.CutShort()))
    best_other = min((each.place for each in as_it_stands if each.seat not in seats), default=inf)
    return tuple(each.seat for each in as_it_stands if each.seat in seats and each.place > best_other)


def cut_short(draft: TableDraft, asked_by: int | None) -> None:
    """End a night's game as it stands. For someone who plays in one that counts, it is only a vote (H15)."""
    state = draft.state
    if state.over:
        return
    if not state.counts:
        draft.close(Closing.CUT_SHORT)
    elif asked_by is not None and asked_by in state.taking_part:
        _vote(draft, draft.seat(asked_by), to_score=True)
    else:
        play.make_move(draft, moves.CutShort())


def agree_to_score(draft: TableDraft, user_id: int) -> None:
    """Add this person's vote to a request to score the game as it stands."""
    seat = draft.seat(user_id)
    if not draft.state.asked_to_score:
        raise Refused(TableRefusal.REQUEST_LAPSED)
    _vote(draft, seat, to_score=True)


def _vote(draft: TableDraft, seat: int, *, to_score: bool) -> None:
    """Add a vote. Those for the other ending are void."""
    votes = dict(draft.state.stop_votes) if draft.state.votes_are_to_score == to_score else {}
    votes[seat] = draft.now
    draft.state = replace(draft.state, stop_votes=tuple(votes.items()), votes_are_to_score=to_score)
    count_votes(draft)


def is_carried(state: TableState) -> bool:
    """Say whether everyone present has voted to end the game."""
    # Scoring takes a rival's vote, or whoever is ahead could take their win while the others are away.
    least = 2 if state.votes_are_to_score else 1
    return len(state.voters) >= least and set(state.present) <= set(state.voters)


def count_votes(draft: TableDraft) -> None:
    """Drop the votes that have lapsed, and end the game if the others carry it."""
    votes = tuple(vote for vote in draft.state.stop_votes if draft.now + 0.01 < vote[1] + VOTE_SECONDS)
    draft.state = state = replace(draft.state, stop_votes=votes)
    if not is_carried(state):
        return
    if state.votes_are_to_score:
        play.make_move(draft, moves.CutShort())
    elif len(state.voters) > 1:
        draft.state = replace(state, stopped_behind=_behind_another(draft, state.voters))
        draft.close(Closing.AGREED)
    else:
        _stop_alone(draft, state.people[state.voters[0]].user_id)
