"""A new night, and the edits for joining, leaving, sitting out and being forgotten."""

from collections.abc import Collection
from dataclasses import replace

from bot.engine.venue import ServerChannel
from bot.game.moves import Refused
from bot.night.refusals import NightRefusal
from bot.night.state import MOST_PEOPLE, Attendance, EarlyEnd, Member, NightDraft, NightState, Stage
from bot.night.time_limits import LOBBY_IDLE_SECONDS, LOBBY_LONGEST_SECONDS
from bot.table.options import Options
from bot.table.players import Person


def new_night(venue: ServerChannel, options: Options, length: int, host: Person, now: float) -> NightState:
    return NightState(0, venue, options, length, (Member(0, host),), now, now, now + LOBBY_IDLE_SECONDS)


def require_open(state: NightState) -> None:
    if state.over or state.early_end:
        raise Refused(NightRefusal.OVER)


def join(draft: NightDraft, person: Person) -> None:
    state = draft.state
    require_open(state)
    known = state.member(person.user_id)
    if known and known.attendance is Attendance.IN:
        raise Refused(NightRefusal.ALREADY_IN)
    if state.round == state.length:
        raise Refused(NightRefusal.LAST_ROUND)
    others = tuple(member for member in state.members if member is not known)
    if len(others) >= MOST_PEOPLE:
        raise Refused(NightRefusal.FULL)
    number = known.number if known else 1 + max((member.number for member in others), default=0)
    draft.state = replace(state, members=(*others, Member(number, person)))
    if state.stage is Stage.LOBBY:
        deadline = min(draft.now + LOBBY_IDLE_SECONDS, state.opened_at + LOBBY_LONGEST_SECONDS)
        draft.state = replace(draft.state, deadline=deadline)


def leave(draft: NightDraft, user_id: int) -> None:
    """Take a person out of later rounds. Their present game goes on: leaving that may cost rating."""
    state = draft.state
    require_open(state)
    member = state.member(user_id)
    if member is None or member.attendance is Attendance.LEFT:
        raise Refused(NightRefusal.NOT_IN)
    if user_id == state.host_id:
        state = replace(state, host_acted_at=draft.now)  # the new host gets their own two minutes
    draft.state = _take_out(state, member, member.person)


def without(state: NightState, user_id: int) -> NightState:
    """Give the same night with nothing in it that leads to this person."""
    member = state.member(user_id)
    return _take_out(state, member, None) if member else state


def sit_out(draft: NightDraft, numbers: Collection[int]) -> None:
    """Give these members no seat until they join again."""
    members = (
        replace(member, attendance=Attendance.SITTING_OUT)
        if member.number in numbers and member.attendance is Attendance.IN
        else member
        for member in draft.state.members
    )
    draft.state = replace(draft.state, members=tuple(members))


def _take_out(state: NightState, member: Member, person: Person | None) -> NightState:
    """Mark a member as left. One who never had a seat is removed from the night altogether."""
    seated = any(member.number in table.seats for tables in state.rounds for table in tables)
    left = Member(member.number, person, Attendance.LEFT)
    members = tuple(left if m is member else m for m in state.members if seated or m is not member)
    if not members and not state.over:
        return replace(state, members=(), stage=Stage.OVER, early_end=EarlyEnd.TOO_FEW)
    return replace(state, members=members)
