"""What a table does next by itself, and when. Pure: the state and some facts in, one deadline out."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from bot.game.state import Game, Step
from bot.table.phases import Phase, Reminder
from bot.table.players import Computer
from bot.table.state import TableState

LOBBY_IDLE_SECONDS = 600
DEALING_SECONDS = 120  # the hourglass is turned after this long even if some card is still on its way
PAUSE_SECONDS = 3600
THINKING = 2 / 3  # of the reveal time: a computer's pause when it has no token to show
LEAST_SECONDS_FOR_A_STEP = 15  # so that a flip in the turn's last second can still be placed
PATIENCE_SECONDS = 30  # how long past the turn's end the table may stay unseen before the game pauses
AT_ONCE = 0.0


@dataclass(frozen=True, slots=True)
class Report:
    """What delivery knows of the messages that show the present state."""

    pool_shown: bool = False
    table_shown: bool = False
    dms_out: bool = False  # each is delivered, or has been given up on
    no_dm: frozenset[int] = frozenset()  # seats
    refused: bool = False  # Discord forbids what is needed in the channel
    gone: bool = False  # the channel


@dataclass(frozen=True, slots=True)
class Facts:
    report: Report
    reveal_seconds: float
    shown_at: float | None  # since when the present step can be seen
    playable_since: float | None  # since when clicks arrive and moves can be saved; None while they cannot


class Due(Enum):
    CLOSE_LOBBY = auto()
    TURN_HOURGLASS = auto()
    END_HOURGLASS = auto()
    COVER = auto()
    COMPUTERS_MOVE = auto()
    REMIND = auto()
    TIME_OUT = auto()
    PAUSE = auto()
    RESUME = auto()
    GIVE_UP = auto()


class Deadline(NamedTuple):
    at: float
    due: Due


def step_is_visible(state: TableState, report: Report) -> bool:
    revealing = state.game is not None and state.game.step is Step.REVEAL
    return report.pool_shown if revealing else report.table_shown


def next_deadline(state: TableState, facts: Facts) -> Deadline | None:
    report = facts.report
    if state.over:
        return None
    if report.gone:
        return Deadline(AT_ONCE, Due.GIVE_UP)
    if report.refused and not state.paused:
        return Deadline(AT_ONCE, Due.PAUSE)
    if state.paused and report.table_shown and not report.refused:
        return Deadline(AT_ONCE, Due.RESUME)
    # The lobby's and the hourglass's time runs on through a pause: a card must not outlive it.
    match state.phase:
        case Phase.LOBBY:
            return Deadline(state.deadline, Due.CLOSE_LOBBY)
        case Phase.DEALING:
            return Deadline(AT_ONCE if report.dms_out else state.deadline, Due.TURN_HOURGLASS)
        case Phase.HOURGLASS:
            return Deadline(state.deadline, Due.END_HOURGLASS)
    assert state.game
    return Deadline(state.deadline, Due.GIVE_UP) if state.paused else _in_play(state, state.game, facts)


def _in_play(state: TableState, game: Game, facts: Facts) -> Deadline | None:
    shown_at, timer = facts.shown_at, state.options.turn_timer
    if shown_at is not None and game.step is Step.REVEAL:
        return Deadline(shown_at + facts.reveal_seconds, Due.COVER)
    if shown_at is not None and isinstance(state.players[game.active], Computer):
        pause = facts.reveal_seconds * (1 if game.matches or game.misses else THINKING)
        return Deadline(shown_at + pause, Due.COMPUTERS_MOVE)
    if facts.playable_since is None:
        return None
    # A restart, a lost connection or a full disk is not the player's fault: the timer starts afresh.
    ends = max(state.deadline, facts.playable_since + timer)
    if shown_at is None:
        return Deadline(ends + PATIENCE_SECONDS, Due.PAUSE)
    ends = max(ends, shown_at + min(timer, LEAST_SECONDS_FOR_A_STEP))
    if state.reminder is Reminder.PENDING:
        return Deadline(ends - timer / 2, Due.REMIND)
    return Deadline(ends, Due.TIME_OUT)
