"""Beginning and ending rounds, and the night. Each edit gives a new state, or raises `Refused`."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from random import Random
from typing import Any

from bot.game.moves import Refused
from bot.night.deadlines import BREAK_SECONDS, ROUND_SECONDS
from bot.night.people import require_open, sit_out
from bot.night.refusals import NightRefusal
from bot.night.seating import seat
from bot.night.standings import ranking, scores_of
from bot.night.state import LEAST_PEOPLE, EarlyEnd, Match, NightState, Stage
from bot.table.lobby import HOST_IDLE_SECONDS
from bot.table.phases import Phase
from bot.table.refusals import TableRefusal
from bot.table.state import TableState


def require_host(state: NightState, user_id: int, *, moderator: bool) -> None:
    require_open(state)
    if user_id != state.host and not moderator:
        raise Refused(TableRefusal.HOST_ONLY)


def require_may_begin(state: NightState, user_id: int, now: float) -> None:
    require_open(state)
    if state.stage is not Stage.LOBBY:
        raise Refused(NightRefusal.ALREADY_BEGUN)
    if not state.includes(user_id):
        raise Refused(NightRefusal.NOT_IN)
    if user_id != state.host and now < state.host_acted_at + HOST_IDLE_SECONDS:
        raise Refused(TableRefusal.HOST_BEGINS)


def begin_round(state: NightState, busy: Collection[int], rng: Random, now: float) -> NightState:
    """`busy` are the members who are in as many games as a person may be."""
    state = sit_out(state, busy)
    if len(state.playing) < LEAST_PEOPLE:
        raise Refused(NightRefusal.TOO_FEW)
    points = {rank.member.number: rank.points for rank in ranking(state)}
    earlier = [match.seats for matches in state.rounds for match in matches if match.begun]
    tables = seat({number: points.get(number, 0) for number in state.playing}, earlier, rng)
    return replace(
        state,
        stage=Stage.ROUND,
        rounds=(*state.rounds, tuple(Match(tuple(table)) for table in tables)),
        round_began_at=now,
        deadline=now + ROUND_SECONDS,
    )


def give_thread(state: NightState, index: int, thread_id: int, now: float) -> NightState:
    """The wait for it may have been long, so whoever has gone meanwhile loses their seat."""
    seats = tuple(number for number in state.matches[index].seats if number in state.playing)
    state = _set_match(state, index, thread_id=thread_id, seats=seats)
    return call_off(state, [index], now) if len(seats) < LEAST_PEOPLE else state


def call_off(state: NightState, indexes: Collection[int], now: float) -> NightState:
    for index in indexes:
        state = _set_match(state, index, done=True)
    return _move_on(state, now)


def note_tables(state: NightState, tables: Mapping[int, TableState], now: float) -> NightState:
    """Catch up with the round's games. Doing it again changes nothing, so no point is given twice."""
    for index, match in enumerate(state.matches):
        if match.done:
            continue
        if index in tables:
            state = _note_table(state, index, tables[index], now)
        elif match.begun:  # its snapshot could not be read
            state = _set_match(state, index, done=True)
    return _move_on(state, now)


def _note_table(state: NightState, index: int, table: TableState, now: float) -> NightState:
    match, game = state.matches[index], table.game
    assert game
    if not match.begun:  # one that had to wait for its thread still gets its full time
        state = _set_match(replace(state, deadline=now + ROUND_SECONDS), index, begun=True)
    seats = dict(zip(match.seats, game.seats, strict=True))
    # Noted at once and only once, so that they can join again before the others have finished.
    if gone := [number for number, each in seats.items() if each.left and number not in match.walked_out]:
        state = _set_match(sit_out(state, gone), index, walked_out=(*match.walked_out, *gone))
    if not table.over:
        return state
    state = sit_out(state, [number for number, each in seats.items() if each.away and not each.left])
    return _set_match(
        state, index, done=True, scores=scores_of(game) if table.phase is Phase.FINISHED else ()
    )


def cut_round(state: NightState, number: int) -> NightState:
    if state.stage is not Stage.ROUND or state.round != number:
        raise Refused(NightRefusal.ROUND_OVER)
    if state.obstacle and not any(match.begun for match in state.matches):
        return end_early(state, EarlyEnd.NO_THREADS)
    return replace(state, cutting=True)


def stop(state: NightState, user_id: int, *, moderator: bool) -> NightState:
    require_open(state)
    if user_id != state.host and not moderator:
        raise Refused(NightRefusal.MAY_NOT_STOP)
    return end_early(state, EarlyEnd.STOPPED)


def end_early(state: NightState, why: EarlyEnd) -> NightState:
    if state.stage is Stage.ROUND:
        return replace(state, early_end=why, cutting=True)
    return replace(state, early_end=why, stage=Stage.OVER)


def _move_on(state: NightState, now: float) -> NightState:
    if state.obstacle and not any(match.unopened for match in state.matches):
        state = replace(state, obstacle=None)
    if state.stage is not Stage.ROUND or not all(match.done for match in state.matches):
        return state
    last = state.early_end or state.round == state.length
    return replace(
        state, stage=Stage.OVER if last else Stage.BREAK, cutting=False, deadline=now + BREAK_SECONDS
    )


def _set_match(state: NightState, index: int, **changes: Any) -> NightState:
    matches = list(state.matches)
    matches[index] = replace(matches[index], **changes)
    return replace(state, rounds=(*state.rounds[:-1], tuple(matches)))
