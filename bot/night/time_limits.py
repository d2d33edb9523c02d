"""How long each stage of a night may last."""

from dataclasses import replace

from bot.night.state import LEAST_PEOPLE, Attendance, NightState, Stage

SOONEST_SECONDS, FURTHEST_SECONDS = 60, 30 * 24 * 3600  # for how far ahead a night is announced
LATE_SECONDS = 3600  # how late an announced night may open
QUEUE_SECONDS = 6 * 3600  # the same, behind another night in its channel: longer than any night takes
LOBBY_IDLE_SECONDS = 900
LOBBY_LONGEST_SECONDS = 3600
ROUND_SECONDS = 1800
BREAK_SECONDS = 60
EXTRA_BREAK_SECONDS = 300  # added to a break while too few have joined the next round


def break_ends(state: NightState) -> float:
    may_play = sum(member.attendance is not Attendance.LEFT for member in state.members)
    return state.deadline + EXTRA_BREAK_SECONDS * (state.too_few and may_play >= LEAST_PEOPLE)


def clamp_deadline(state: NightState, now: float) -> NightState:
    """Pull in stored times that are too far off because the system clock was set back."""
    longest = {Stage.LOBBY: LOBBY_IDLE_SECONDS, Stage.ROUND: ROUND_SECONDS}.get(state.stage, BREAK_SECONDS)
    return replace(
        state,
        deadline=min(state.deadline, now + longest),
        host_acted_at=min(state.host_acted_at, now),
        threads_at=min(state.threads_at, now + ROUND_SECONDS),
        round_began_at=min(state.round_began_at, now),
    )
