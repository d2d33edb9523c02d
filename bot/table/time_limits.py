"""How long each phase of a table may last."""

from dataclasses import replace

from bot.table.phases import Phase
from bot.table.state import TableState

LOBBY_IDLE_SECONDS = 600
LOBBY_LONGEST_SECONDS = 1800
HOST_IDLE_SECONDS = 120
PAUSE_SECONDS = 3600  # also how long the cards may take to get out
LEAST_DEALING_SECONDS = 30
ALL_AWAY_SECONDS = 900  # for someone to come back (H13)


def longest_wait(state: TableState) -> float:
    """Give the seconds that a game in play waits: for the turn, for someone to return, or in a pause."""
    if state.kind.untimed_wait:
        return state.kind.untimed_wait
    if state.paused:
        return PAUSE_SECONDS
    return state.options.turn_timer if state.present else ALL_AWAY_SECONDS


def clamp_deadline(state: TableState, now: float) -> TableState:
    """Pull in a stored deadline that is too far off because the system clock was set back."""
    longest = {
        Phase.LOBBY: state.kind.untimed_wait or LOBBY_IDLE_SECONDS,
        Phase.DEALING: max(state.options.hourglass, LEAST_DEALING_SECONDS),
        Phase.HOURGLASS: state.options.hourglass,
    }.get(state.phase, longest_wait(state))
    if state.deadline <= now + longest + 1:
        return state
    return replace(state, deadline=now + longest, cards_vanish=now + longest, host_acted_at=now)
