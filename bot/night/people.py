"""A new night, and the edits for joining, leaving, sitting out and being forgotten."""

from collections.abc import Collection
from dataclasses import replace

from bot.engine.venue import ServerChannel
from bot.game.moves import Refused
from bot.night import announcing
from bot.night.refusals import NightRefusal
from bot.night.state import MOST_PEOPLE, Attendance, EarlyEnd, Member, NightDraft, NightState, Stage
from bot.night.time_limits import LOBBY_IDLE_SECONDS, LOBBY_LONGEST_SECONDS
from bot.table.options import Options
from bot.table.players import Person


def new_night(venue: ServerChannel, options: Options, length: int, host: Person, now: float) -> NightState:
    return NightState(0, venue, options, length, (Member(0, host),), now, now, now + LOBBY_IDLE_SECONDS)


def require_open(state: NightState) -> None:
    """Refuse unless the night has opened, and nobody has stopped it."""
    require_unfinished(state)
    if state.early_end:
        raise Refused(NightRefusal.ENDING)
    if state.stage is Stage.ANNOUNCED:
        raise Refused(NightRefusal.NOT_OPEN_YET)


def require_unfinished(state: NightState) -> None:
    if state.over:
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
    member = Member(number, person)
    announcement = state.announcement and replace(state.announcement, seen=True)
    draft.state = replace(state, members=(*others, member), announcement=announcement)
    if state.stage is Stage.LOBBY:
        deadline = min(draft.now + LOBBY_IDLE_SECONDS, state.opened_at + LOBBY_LONGEST_SECONDS)
        draft.state = replace(draft.state, deadline=deadline)
        if not others or person.user_id == state.announced_by:  # they become the host
            draft.state = replace(draft.state, members=(member, *others), host_acted_at=draft.now)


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
    state = replace(
        state,
        announcement=state.announcement and announcing.without(state.announcement, user_id),
        stopped_by=None if state.stopped_by == user_id else state.stopped_by,
    )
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
    seated = state.has_had_a_seat(member)
    left = Member(member.number, person, Attendance.LEFT)
    members = tuple(left if m is member else m for m in state.members if seated or m is not member)
    may_yet_come = state.announcement and state.stage is Stage.LOBBY
    if not (members or state.over or may_yet_come):
        return replace(state, members=(), stage=Stage.OVER, early_end=EarlyEnd.TOO_FEW)
    return replace(state, members=members)
