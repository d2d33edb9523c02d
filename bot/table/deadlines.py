"""What a table does next by itself, and when. It is pure: a state and some facts in, one deadline out."""

from dataclasses import dataclass
from functools import partial

from bot.engine.deadline import AT_ONCE, LEAST_SECONDS_TO_CLICK, Deadline, Edit, extend_after_failure
from bot.engine.report import Report
from bot.game import moves
from bot.game.state import Step
from bot.table import ending, lobby, play
from bot.table.draft import TableDraft
from bot.table.phases import Closing, Phase, Reminder
from bot.table.players import Computer
from bot.table.state import TableState
from bot.table.time_limits import ALL_AWAY_SECONDS, LEAST_DEALING_SECONDS, PAUSE_SECONDS, longest_wait

# A computer's pauses, as shares of the reveal time. They keep a person's wait near 12 s at a full table.
BEFORE_A_PICK, SHOWING_A_MATCH = 1 / 6, 1 / 2
PATIENCE_SECONDS = 30  # how long past the turn's end the table may stay unseen before the game pauses


@dataclass(slots=True)
class Facts:
    """What a table's deadlines depend on, besides its state."""

    report: Report
    reveal_seconds: float
    shown_at: float | None  # since when the present step can be seen
    playable_since: float | None  # see `Running.playable_since`


def step_is_visible(state: TableState, report: Report) -> bool:
    revealing = state.game is not None and state.game.step is Step.REVEAL
    return report.pool_shown if revealing else report.shown


def next_deadline(state: TableState, facts: Facts) -> Deadline[TableDraft] | None:
    """Give the game's next deadline, or a recount of the votes to stop it if that comes sooner."""
    deadline = _of_the_game(state, facts)
    if state.over or not state.stop_votes:
        return deadline
    if ending.is_carried(state):  # those who had not voted have left, or are away
        return Deadline(AT_ONCE, ending.count_votes)
    lapse = min(at for _, at in state.stop_votes) + ending.VOTE_SECONDS
    return deadline if deadline and deadline.at <= lapse else Deadline(lapse, ending.count_votes)


def _of_the_game(state: TableState, facts: Facts) -> Deadline[TableDraft] | None:
    """Give the one deadline that applies now. The first match wins, not the earliest."""
    report, since = facts.report, facts.playable_since
    if state.over:
        return None
    if report.moved_on:
        return Deadline(AT_ONCE, _close(Closing.RESTORED))
    if state.venue.in_dm and state.phase in (Phase.LOBBY, Phase.DEALING) and report.closed_dms:
        return Deadline(AT_ONCE, _close(Closing.DM_CLOSED))
    if report.gone:
        return Deadline(AT_ONCE, _close(Closing.UNREACHABLE))
    if report.forbidden and not state.paused:
        return Deadline(AT_ONCE, partial(play.set_paused, paused=True))
    if state.paused and report.shown and not report.forbidden:
        return Deadline(AT_ONCE, partial(play.set_paused, paused=False))
    if state.phase in (Phase.DEALING, Phase.HOURGLASS):
        return _of_cards(state, facts)
    if state.phase is Phase.PLAYING and not state.paused and (automatic := _of_automatic_step(state, facts)):
        return automatic
    # The remaining deadlines cost a turn or close the game, so none runs while clicks cannot arrive.
    if since is None:
        return None
    ends = partial(extend_after_failure, state.deadline, since)
    if state.phase is Phase.LOBBY:
        return Deadline(ends(LEAST_SECONDS_TO_CLICK), _close(Closing.IDLE))
    if state.paused:
        return None if report.failing else Deadline(ends(PAUSE_SECONDS), _close(Closing.UNREACHABLE))
    if not state.present or state.kind.untimed_wait:
        return Deadline(ends(ALL_AWAY_SECONDS), _close(Closing.ABANDONED))
    return _of_turn(state, facts, ends(state.options.turn_timer))


def _of_cards(state: TableState, facts: Facts) -> Deadline[TableDraft]:
    """Time the deal and the hourglass. They run on in a pause, since no card may outlive its time."""
    report, since, in_dm = facts.report, facts.playable_since, state.venue.in_dm
    dealt_at = state.dealt_at or state.deadline
    if state.kind.card_waits and (state.phase is Phase.HOURGLASS or not report.cards_out):
        return Deadline(dealt_at + longest_wait(state), _close(Closing.ABANDONED))
    if state.kind.one_try and state.cards_unseen and not report.cards_out:
        return Deadline(dealt_at + LEAST_DEALING_SECONDS, lobby.take_back_card)
    to_be_fetched = report.unfetched and not in_dm
    if state.phase is Phase.HOURGLASS:
        turned_at = state.deadline - state.options.hourglass
        if to_be_fetched and (since is None or since > turned_at + 0.001):
            return Deadline(AT_ONCE, play.hold_hourglass)
        return Deadline(state.deadline, partial(play.run_out_hourglass, never_shown=report.never_shown))
    can_be_fetched, told = not to_be_fetched or since is not None, report.shown and not report.calling
    if report.cards_out and can_be_fetched and (told or not report.unfetched):
        return Deadline(AT_ONCE, play.turn_hourglass)
    trying_since = max(dealt_at, since or state.deadline)
    patient = state.deadline < trying_since + PAUSE_SECONDS
    return Deadline(state.deadline, play.hold_hourglass if patient else _close(Closing.UNREACHABLE))


def _of_automatic_step(state: TableState, facts: Facts) -> Deadline[TableDraft] | None:
    """Time the covering of a miss, or a computer's move, from when the last step could be seen."""
    game = state.game
    if game is None or facts.shown_at is None:
        return None
    computers_turn = isinstance(state.players[game.active], Computer)
    not_before = facts.report.room_at if computers_turn else 0
    if game.step is Step.REVEAL:
        return Deadline(max(facts.shown_at + facts.reveal_seconds, not_before), _play(moves.Cover()))
    if computers_turn and state.present:
        pause = facts.reveal_seconds * (SHOWING_A_MATCH if game.matches else BEFORE_A_PICK)
        return Deadline(max(facts.shown_at + pause, not_before), play.play_computer)
    return None


def _of_turn(state: TableState, facts: Facts, ends: float) -> Deadline[TableDraft]:
    """Time the reminder and the turn's end. A step shown late still gets 15 s, or the whole timer."""
    timer = state.options.turn_timer
    if facts.shown_at is None:
        return Deadline(ends + PATIENCE_SECONDS, partial(play.set_paused, paused=True))
    ends = max(ends, facts.shown_at + min(timer, LEAST_SECONDS_TO_CLICK))
    reminding = state.reminder is Reminder.PENDING
    if state.deadline < ends - (timer / 2 if reminding else 1):  # the panel's clock would run out too soon
        return Deadline(state.deadline, partial(play.set_clock, ends=ends))
    if reminding:
        return Deadline(ends - timer / 2, partial(play.remind, ends=ends))
    return Deadline(ends, _play(moves.TimeOut()), needs_discord=True)


def _close(closing: Closing) -> Edit[TableDraft]:
    return partial(TableDraft.close, closing=closing)


def _play(move: moves.Move) -> Edit[TableDraft]:
    return partial(play.make_move, move=move)
