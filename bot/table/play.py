"""The hourglass and the turns."""

from collections.abc import Callable, Collection

from bot.computer.memory import watch
from bot.computer.strategy import choose
from bot.game import moves, rules
from bot.game.chance import roll
from bot.game.moves import Move, Refused
from bot.game.state import Step
from bot.game.view import View, public_view
from bot.table.change import Change
from bot.table.deadlines import PAUSE_SECONDS
from bot.table.events import event_of
from bot.table.phases import Closing, Phase, Reminder
from bot.table.players import Computer
from bot.table.refusals import TableRefusal


def turn_hourglass(change: Change, no_dm: Collection[int]) -> None:
    change.set(phase=Phase.HOURGLASS, deadline=change.now + change.state.options.hourglass)
    for seat in change.state.people.keys() & no_dm:
        change.set_player(seat, no_dm=True)


def studying_seat(change: Change, user_id: int) -> int:
    seat = change.seat(user_id)
    if not change.state.cards_visible(change.now):
        raise Refused(TableRefusal.HOURGLASS_OVER)
    return seat


def ready(change: Change, user_id: int) -> None:
    seat = studying_seat(change, user_id)
    if change.state.people[seat].ready:
        raise Refused(TableRefusal.ALREADY_READY)
    change.set_player(seat, ready=True)
    start_if_all_ready(change)


def start_if_all_ready(change: Change) -> None:
    studying = change.state.phase in (Phase.DEALING, Phase.HOURGLASS)
    if studying and all(person.ready for person in change.state.people.values()):
        make_move(change, moves.EndHourglass())


def take_turn(change: Change, user_id: int, move: Callable[[int], Move], stamp: int | None = None) -> None:
    seat = change.seat(user_id)
    if stamp is not None and stamp != change.state.stamp:
        raise Refused(TableRefusal.STALE)
    make_move(change, move(seat))


def fill_field(change: Change, user_id: int, field: int) -> None:
    """A click on a private board: the token in hand, or else a kept Multi."""
    seat = change.seat(user_id)
    holding = change.game.active == seat and change.game.hand is not None
    make_move(change, moves.Place(seat, field) if holding else moves.PlaceKept(seat, field))


def play_computer(change: Change) -> None:
    state, game = change.state, change.game
    computer, memory = state.players[game.active], state.memories[game.active]
    assert isinstance(computer, Computer) and memory
    make_move(change, choose(public_view(game), memory, computer.level, change.rng(f"choice {state.stamp}")))


def set_paused(change: Change, paused: bool) -> None:
    change.set(paused=paused)
    if change.state.phase is Phase.PLAYING:
        change.set(deadline=_end_of_turn(change))


def make_move(change: Change, move: Move) -> None:
    state, before = change.state, change.game
    game = rules.play(before, move)
    change.moves.append(move)
    deadline, reminder, stamp = state.deadline, state.reminder, state.stamp
    if game.step is Step.ROLL:  # H4
        dice = moves.Roll(roll(change.rng(f"turn {game.turn}")))
        change.moves.append(dice)
        game = rules.play(game, dice)
    # A Multi placed or a seat left out of turn is no step: the panel's buttons stay good.
    if (game.turn, game.step, game.matches) != (before.turn, before.step, before.matches):
        stamp += 1
        reminder = Reminder.DONE if reminder is Reminder.SHOWN else reminder
    if game.turn != before.turn:
        reminder, deadline = Reminder.PENDING, _end_of_turn(change)
    phase = {Step.STUDY: state.phase, Step.OVER: Phase.FINISHED}.get(game.step, Phase.PLAYING)
    change.set(game=game, phase=phase, deadline=deadline, reminder=reminder, stamp=stamp)
    seen_before, seen_after = public_view(before), public_view(game)
    if event := event_of(seen_before, move, seen_after):
        change.announce(event)
    if any(state.memories):
        _let_computers_watch(change, seen_before, seen_after)
    if not change.state.people:  # H13
        change.set(phase=Phase.CLOSED, closing=Closing.DESERTED)


def _end_of_turn(change: Change) -> float:
    return change.now + (PAUSE_SECONDS if change.state.paused else change.state.options.turn_timer)


def _let_computers_watch(change: Change, before: View, after: View) -> None:
    state = change.state
    rng = change.rng(f"watching {state.stamp}")
    memories = (
        watch(memory, before, after, player.level, rng) if memory and isinstance(player, Computer) else None
        for player, memory in zip(state.players, state.memories, strict=True)
    )
    change.set(memories=tuple(memories))
