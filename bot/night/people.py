"""Joining, leaving, sitting out and being forgotten. Each edit gives a new state, or raises `Refused`."""

from collections.abc import Collection
from dataclasses import replace

from bot.game.moves import Refused
from bot.night.deadlines import LOBBY_IDLE_SECONDS, LOBBY_LONGEST_SECONDS
from bot.night.refusals import NightRefusal
from bot.night.state import MOST_PEOPLE, Attendance, EarlyEnd, Member, NightState, Stage
from bot.table.players import Person
from bot.table.setup import Options, Venue


def new_night(venue: Venue, options: Options, length: int, host: Person, now: float) -> NightState:
    return NightState(0, venue, options, length, (Member(0, host),), now, now, now + LOBBY_IDLE_SECONDS)


def require_open(state: NightState) -> None:
    if state.over or state.early_end:
        raise Refused(NightRefusal.OVER)


def join(state: NightState, person: Person, now: float) -> NightState:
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
    state = replace(state, members=(*others, Member(number, person)))
    if state.stage is not Stage.LOBBY:
        return state
    return replace(state, deadline=min(now + LOBBY_IDLE_SECONDS, state.opened_at + LOBBY_LONGEST_SECONDS))


def leave(state: NightState, user_id: int, now: float) -> NightState:
    """A game that they are in goes on: leaving that may cost a rating, so it is asked for there."""
    require_open(state)
    member = state.member(user_id)
    if member is None or member.attendance is Attendance.LEFT:
        raise Refused(NightRefusal.NOT_IN)
    if user_id == state.host:
        state = replace(state, host_acted_at=now)  # the new host gets their own two minutes
    return _take_out(state, member, member.person)


def without(state: NightState, user_id: int) -> NightState:
    """The same night, with nothing that leads to this person."""
    member = state.member(user_id)
    return _take_out(state, member, None) if member else state


def sit_out(state: NightState, numbers: Collection[int]) -> NightState:
    members = (
        replace(member, attendance=Attendance.SITTING_OUT)
        if member.number in numbers and member.attendance is Attendance.IN
        else member
        for member in state.members
    )
    return replace(state, members=tuple(members))


def _take_out(state: NightState, member: Member, person: Person | None) -> NightState:
    """Whoever has had a seat keeps their line in the standings. Anyone else frees their place."""
    seated = any(member.number in match.seats for matches in state.rounds for match in matches)
    left = Member(member.number, person, Attendance.LEFT)
    members = tuple(
        left if each is member else each for each in state.members if seated or each is not member
    )
    if not members and not state.over:
        return replace(state, members=(), stage=Stage.OVER, early_end=EarlyEnd.TOO_FEW)
    return replace(state, members=members)
