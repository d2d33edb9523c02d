"""What a table does next by itself, and when. Pure: the state and some facts in, one deadline out."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple

from bot.game.state import Step
from bot.table.phases import Phase, Reminder
from bot.table.players import Computer
from bot.table.state import TableState

LOBBY_IDLE_SECONDS = 600
LOBBY_LONGEST_SECONDS = 1800
PAUSE_SECONDS = 3600  # also how long the cards may take to get out
LEAST_DEALING_SECONDS = 30
WAITING_SECONDS = 900  # H13
DM_WAITING_SECONDS = 24 * 3600  # in place of a turn timer, since nobody else is kept waiting
# A computer's pauses, as shares of the reveal time. They keep a person's wait near 12 s at a full table.
BEFORE_A_PICK, SHOWING_A_MATCH = 1 / 6, 1 / 2
LEAST_SECONDS_FOR_A_STEP = 15  # so that a flip in the turn's last second can still be placed
PATIENCE_SECONDS = 30  # how long past the turn's end the table may stay unseen before the game pauses
AT_ONCE = 0.0


@dataclass(frozen=True, slots=True)
class Report:
    """What delivery knows of the messages that show the present state."""

    pool_shown: bool = False
    table_shown: bool = False
    failing: bool = False  # Discord or the network failed the last attempt to write the table
    written_at: float = 0  # when Discord last accepted a write to the table
    room_at: float = 0  # from when the channel's rate limit has room for another step
    cards_out: bool = False  # each is delivered, or its DM is refused
    no_dm: frozenset[int] = frozenset()  # seats
    unfetched: bool = False  # someone with no DM has yet to ask for their card
    refused: bool = False  # Discord forbids what is needed in the channel
    gone: bool = False  # the channel


@dataclass(frozen=True, slots=True)
class Facts:
    report: Report
    reveal_seconds: float
    shown_at: float | None  # since when the present step can be seen
    playable_since: float | None  # since when clicks are answered and moves saved; None while they are not


class Due(Enum):
    CLOSE_LOBBY = auto()
    TURN_HOURGLASS = auto()
    HOLD_HOURGLASS = auto()
    END_HOURGLASS = auto()
    COVER = auto()
    COMPUTERS_MOVE = auto()
    REMIND = auto()
    CONFIRM = auto()  # that Discord still takes a write, before a turn is taken from anyone
    TIME_OUT = auto()
    ABANDON = auto()
    PAUSE = auto()
    RESUME = auto()
    GIVE_UP = auto()
    WITHDRAW = auto()  # a game in a DM that takes no messages


class Deadline(NamedTuple):
    at: float
    due: Due


def step_is_visible(state: TableState, report: Report) -> bool:
    revealing = state.game is not None and state.game.step is Step.REVEAL
    return report.pool_shown if revealing else report.table_shown


def next_deadline(state: TableState, facts: Facts) -> Deadline | None:
    report, playable_since = facts.report, facts.playable_since
    if state.over:
        return None
    if report.gone:
        return Deadline(AT_ONCE, Due.GIVE_UP)
    if report.refused and not state.paused:
        return Deadline(AT_ONCE, Due.PAUSE)
    if state.paused and report.table_shown and not report.refused:
        return Deadline(AT_ONCE, Due.RESUME)
    if state.phase in (Phase.DEALING, Phase.HOURGLASS):
        return _of_cards(state, facts)
    if state.phase is Phase.PLAYING and not state.paused and (automatic := _automatic_step(state, facts)):
        return automatic
    # All that is left takes something from someone, and an outage is nobody's fault: time starts afresh.
    if playable_since is None:
        return None
    if state.phase is Phase.LOBBY:
        return Deadline(max(state.deadline, playable_since + LEAST_SECONDS_FOR_A_STEP), Due.CLOSE_LOBBY)
    if state.paused:
        return (
            None
            if report.failing
            else Deadline(max(state.deadline, playable_since + PAUSE_SECONDS), Due.GIVE_UP)
        )
    if not state.present or state.venue.in_dm:
        return Deadline(max(state.deadline, playable_since + WAITING_SECONDS), Due.ABANDON)
    return _of_turn(state, facts, max(state.deadline, playable_since + state.options.turn_timer))


def within_reach(state: TableState, now: float) -> TableState:
    """For a state that was stored before the host's clock was set back."""
    longest = {
        Phase.LOBBY: LOBBY_IDLE_SECONDS,
        Phase.DEALING: max(state.options.hourglass, LEAST_DEALING_SECONDS),
        Phase.HOURGLASS: state.options.hourglass,
    }.get(state.phase, longest_wait(state))
    if state.deadline <= now + longest + 1:
        return state
    return replace(state, deadline=now + longest, cards_vanish=now + longest, host_acted_at=now)


def longest_wait(state: TableState) -> float:
    """In play: for the turn, for someone to come back, or for the table to be seen again."""
    if state.venue.in_dm:
        return DM_WAITING_SECONDS
    return PAUSE_SECONDS if state.paused else state.options.turn_timer if state.present else WAITING_SECONDS


def _of_cards(state: TableState, facts: Facts) -> Deadline:
    """Their time runs on through a pause, since a card must not outlive its hourglass."""
    report, playable_since = facts.report, facts.playable_since
    if state.venue.in_dm and state.phase is Phase.DEALING and report.no_dm:
        return Deadline(AT_ONCE, Due.WITHDRAW)
    to_be_fetched = report.unfetched and not state.venue.in_dm
    can_be_fetched = not to_be_fetched or playable_since is not None
    if state.phase is Phase.HOURGLASS:
        turned_at = state.deadline - state.options.hourglass
        interrupted = playable_since is None or playable_since > turned_at + 0.001
        if to_be_fetched and interrupted:
            return Deadline(AT_ONCE, Due.HOLD_HOURGLASS)
        return Deadline(state.deadline, Due.END_HOURGLASS)
    if report.cards_out and can_be_fetched and (report.table_shown or not report.unfetched):
        return Deadline(AT_ONCE, Due.TURN_HOURGLASS)
    since = max(state.dealt_at or state.deadline, playable_since or state.deadline)
    return Deadline(
        state.deadline, Due.HOLD_HOURGLASS if state.deadline < since + PAUSE_SECONDS else Due.GIVE_UP
    )


def _automatic_step(state: TableState, facts: Facts) -> Deadline | None:
    game = state.game
    if game is None or facts.shown_at is None:
        return None
    computers_turn = isinstance(state.players[game.active], Computer)
    not_before = facts.report.room_at if computers_turn else 0
    if game.step is Step.REVEAL:
        return Deadline(max(facts.shown_at + facts.reveal_seconds, not_before), Due.COVER)
    if computers_turn and state.present:
        pause = facts.reveal_seconds * (SHOWING_A_MATCH if game.matches else BEFORE_A_PICK)
        return Deadline(max(facts.shown_at + pause, not_before), Due.COMPUTERS_MOVE)
    return None


def _of_turn(state: TableState, facts: Facts, ends: float) -> Deadline | None:
    timer = state.options.turn_timer
    if facts.shown_at is None:
        return Deadline(ends + PATIENCE_SECONDS, Due.PAUSE)
    ends = max(ends, facts.shown_at + min(timer, LEAST_SECONDS_FOR_A_STEP))
    if state.reminder is Reminder.PENDING:
        return Deadline(ends - timer / 2, Due.REMIND)
    if not facts.report.table_shown:
        return None  # the write that is to confirm it is on its way
    return Deadline(ends, Due.TIME_OUT if facts.report.written_at >= ends - 1 else Due.CONFIRM)
