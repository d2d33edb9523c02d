"""What a night does next by itself, and when. Pure: the state and some facts in, one deadline out."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple

from bot.night.state import LEAST_PEOPLE, Attendance, EarlyEnd, NightState, Stage

LOBBY_IDLE_SECONDS = 900
LOBBY_LONGEST_SECONDS = 3600
ROUND_SECONDS = 1800
BREAK_SECONDS = 60
WAITING_SECONDS = 300  # after a break, for those who sit out, if there is no round without them
OVERTIME_SECONDS = 300  # for a round whose time ran out while nobody could play
LEAST_SECONDS_TO_CLICK = 15  # after an outage
AT_ONCE = 0.0


@dataclass(frozen=True, slots=True)
class Facts:
    listening_since: float | None  # None while clicks cannot reach the bot
    news: bool = False  # something has happened at a table that the night has yet to note
    open_at: float | None = None  # when to try the tables that are neither open nor being opened
    channel_gone: bool = False


class Due(Enum):
    GIVE_UP = auto()
    NOTE_TABLES = auto()
    CLOSE_LOBBY = auto()
    OPEN_TABLES = auto()
    CALL_TIME = auto()
    SCORE_TABLES = auto()
    BEGIN_ROUND = auto()


class Deadline(NamedTuple):
    at: float
    due: Due


def next_deadline(state: NightState, facts: Facts) -> Deadline | None:
    since = facts.listening_since
    if state.over:
        return None
    if facts.channel_gone and state.early_end is not EarlyEnd.CHANNEL_GONE:
        return Deadline(AT_ONCE, Due.GIVE_UP)
    if facts.news:
        return Deadline(AT_ONCE, Due.NOTE_TABLES)
    if state.cutting:
        return Deadline(AT_ONCE, Due.SCORE_TABLES)
    # All that is left deals cards or takes something from someone, so it waits until people can answer.
    if since is None:
        return None
    if state.stage is Stage.LOBBY:
        return Deadline(max(state.deadline, since + LEAST_SECONDS_TO_CLICK), Due.CLOSE_LOBBY)
    if state.stage is Stage.BREAK:
        return Deadline(max(break_ends(state), since + LEAST_SECONDS_TO_CLICK), Due.BEGIN_ROUND)
    ends = state.deadline if since < state.deadline else since + OVERTIME_SECONDS
    if facts.open_at is not None and facts.open_at < ends:
        return Deadline(facts.open_at, Due.OPEN_TABLES)
    return Deadline(ends, Due.CALL_TIME)


def break_ends(state: NightState) -> float:
    may_play = sum(member.attendance is not Attendance.LEFT for member in state.members)
    return state.deadline + WAITING_SECONDS * (len(state.playing) < LEAST_PEOPLE <= may_play)


def within_reach(state: NightState, now: float) -> NightState:
    """For a state that was stored before the host's clock was set back."""
    longest = {Stage.LOBBY: LOBBY_IDLE_SECONDS, Stage.ROUND: ROUND_SECONDS}.get(state.stage, BREAK_SECONDS)
    return replace(
        state,
        deadline=min(state.deadline, now + longest),
        host_acted_at=min(state.host_acted_at, now),
        round_began_at=min(state.round_began_at, now),
    )
