"""The edits that begin and end rounds, and the night."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace

from bot.game.moves import Refused
from bot.night.people import require_open, require_unfinished, sit_out
from bot.night.refusals import NightRefusal
from bot.night.seating import seat
from bot.night.standings import places_for_seating, scores_given, walkover
from bot.night.state import (
    LEAST_PEOPLE,
    EarlyEnd,
    NightDraft,
    NightState,
    NightTable,
    Obstacle,
    Stage,
)
from bot.night.time_limits import BREAK_SECONDS, ROUND_SECONDS
from bot.table.phases import Phase
from bot.table.refusals import TableRefusal
from bot.table.state import TableState
from bot.table.time_limits import HOST_IDLE_SECONDS, LEAST_DEALING_SECONDS, PAUSE_SECONDS


def require_host(state: NightState, user_id: int, *, moderator: bool) -> None:
    require_unfinished(state)
    if user_id != state.host_id and not moderator:
        raise Refused(TableRefusal.HOST_ONLY)


def require_may_begin(state: NightState, user_id: int, now: float) -> None:
    require_open(state)
    if state.stage is not Stage.LOBBY:
        raise Refused(NightRefusal.ALREADY_BEGUN)
    if user_id not in state.taking_part:
        raise Refused(NightRefusal.NOT_IN)
    if user_id != state.host_id and now < state.host_acted_at + HOST_IDLE_SECONDS:
        raise Refused(TableRefusal.HOST_BEGINS)


def begin_round(draft: NightDraft, has_room: Callable[[int], bool]) -> None:
    """Seat the next round. `has_room` says whether a user may be in one more game; the others sit out."""
    if sum(has_room(person.user_id) for person in draft.state.playing.values()) < LEAST_PEOPLE:
        raise Refused(NightRefusal.TOO_FEW)
    sit_out(draft, [number for number, person in draft.state.playing.items() if not has_room(person.user_id)])
    state = draft.state
    earlier = [[table.seats for table in tables if table.begun] for tables in state.rounds]
    seating = seat(places_for_seating(state), earlier, draft.rng)
    draft.state = replace(
        state,
        stage=Stage.ROUND,
        rounds=(*state.rounds, tuple(NightTable(tuple(seats)) for seats in seating)),
        round_began_at=draft.now,
        deadline=draft.now + ROUND_SECONDS,
    )
    if state.threads_at > draft.now:  # a wait that Discord asked for in an earlier round
        note_obstacle(draft, Obstacle.TOO_FAST, state.threads_at - draft.now)


def extend_round(draft: NightDraft, ends: float) -> None:
    draft.state = replace(draft.state, deadline=ends)


def note_obstacle(draft: NightDraft, obstacle: Obstacle, wait: float) -> None:
    """Note why a table has no thread. The round does not end before a wait that Discord has asked for."""
    state, now = draft.state, draft.now
    if obstacle is Obstacle.OUTAGE and now < state.round_began_at + LEAST_DEALING_SECONDS:
        return  # too brief to be worth a warning
    draft.state = replace(state, obstacle=obstacle, threads_at=max(state.threads_at, wait and now + wait))
    if wait and now + wait < state.round_began_at + PAUSE_SECONDS:
        extend_round(draft, now + wait + ROUND_SECONDS)


def give_thread(draft: NightDraft, index: int, thread_id: int) -> None:
    """Give a table its thread. Whoever has left during the wait for it loses their seat."""
    table = _without_leavers(draft.state, draft.state.tables[index])
    _put_table(draft, index, replace(table, thread_id=thread_id))
    if draft.state.obstacle is Obstacle.TOO_FAST and draft.now >= draft.state.threads_at:
        draft.state = replace(draft.state, obstacle=None)
    _move_on(draft)


def _without_leavers(state: NightState, unopened: NightTable) -> NightTable:
    """Unseat those who have left the night. If that leaves one person, they have a walkover."""
    seats = tuple(number for number in unopened.seats if number in state.playing)
    scores = walkover([True]) if len(seats) == 1 else ()
    return replace(unopened, seats=seats, scores=scores, done=len(seats) < LEAST_PEOPLE)


def call_off(draft: NightDraft, indexes: Collection[int]) -> None:
    """End these tables of the round with no game."""
    for index in indexes:
        _put_table(draft, index, replace(draft.state.tables[index], done=True))
    _move_on(draft)


def note_games(draft: NightDraft, games: Mapping[int, TableState]) -> None:
    """Catch up with the round's games, by table. Doing it again changes nothing, so no point counts twice."""
    for index, table in enumerate(draft.state.tables):
        if table.done:
            continue
        if index in games:
            _put_table(draft, index, _note_game(draft, table, games[index]))
        elif table.begun:  # its snapshot could not be read
            _put_table(draft, index, replace(table, done=True))
        elif (deserted := _without_leavers(draft.state, table)).done:  # it need not wait for its thread
            _put_table(draft, index, deserted)
    _move_on(draft)


def _note_game(draft: NightDraft, table: NightTable, state: TableState) -> NightTable:
    assert state.game
    if not table.begun:  # one that had to wait for its thread still gets its full time
        extend_round(draft, draft.now + ROUND_SECONDS)
    seats = dict(zip(table.seats, state.game.seats, strict=True))
    # Noted at once and only once, so that they can join again before the others have finished.
    gone = [number for number, each in seats.items() if each.left and number not in table.walked_out]
    away = [number for number, each in seats.items() if each.away and not each.left and state.over]
    if gone or away:
        sit_out(draft, gone + away)
    scores = scores_given(state.game, state.closing, state.game if state.phase is Phase.FINISHED else None)
    return replace(table, begun=True, walked_out=(*table.walked_out, *gone), done=state.over, scores=scores)


def cut_round(draft: NightDraft, number: int, asked_by: int | None = None) -> None:
    """Have this round's games scored as they stand, or end the night if none could be opened."""
    state = draft.state
    if state.stage is not Stage.ROUND or state.round != number:
        raise Refused(NightRefusal.ROUND_OVER)
    if state.obstacle and not any(table.begun for table in state.tables):
        end_early(draft, EarlyEnd.NO_THREADS)
    else:
        _start_cutting(draft, asked_by)


def _start_cutting(draft: NightDraft, asked_by: int | None) -> None:
    member = draft.state.member(asked_by) if asked_by else None
    draft.state = replace(draft.state, cutting=True, cut_by=member.number if member else None)


def finish_cutting(draft: NightDraft) -> None:
    """Call off the tables that have no game, now that each game has been scored or asked to agree."""
    draft.state = replace(draft.state, cutting=False, cut_by=None)
    call_off(draft, [index for index, table in enumerate(draft.state.tables) if table.unopened])


def stop(draft: NightDraft, user_id: int, *, moderator: bool) -> None:
    """Stop a night, or cancel one that is announced."""
    state = draft.state
    require_unfinished(state)
    announced_it = user_id == state.announced_by and not state.rounds
    if not (moderator or announced_it or user_id == state.host_id):
        raise Refused(NightRefusal.MAY_NOT_CANCEL if state.yet_to_be_seen else NightRefusal.MAY_NOT_STOP)
    draft.state = replace(state, stopped_by=state.stopped_by or user_id)
    end_early(draft, EarlyEnd.STOPPED, user_id)


def end_early(draft: NightDraft, why: EarlyEnd, asked_by: int | None = None) -> None:
    """End the night now, or in a round once its games are over."""
    draft.state = replace(draft.state, early_end=why)
    if draft.state.stage is Stage.ROUND:
        _start_cutting(draft, asked_by)
    else:
        draft.state = replace(draft.state, stage=Stage.OVER)


def _move_on(draft: NightDraft) -> None:
    """Start the break, or end the night, if every table of the round is done."""
    state = draft.state
    if state.obstacle and not any(table.unopened for table in state.tables):
        state = replace(state, obstacle=None)
    if state.stage is Stage.ROUND and all(table.done for table in state.tables):
        stage = Stage.OVER if state.early_end or state.round == state.length else Stage.BREAK
        state = replace(state, stage=stage, cutting=False, cut_by=None, deadline=draft.now + BREAK_SECONDS)
    draft.state = state


def _put_table(draft: NightDraft, index: int, table: NightTable) -> None:
    *earlier, tables = draft.state.rounds
    if table != tables[index]:
        draft.state = replace(draft.state, rounds=(*earlier, (*tables[:index], table, *tables[index + 1 :])))
