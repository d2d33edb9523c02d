"""The hourglass and the turns."""

from collections.abc import Callable, Collection
from dataclasses import replace

from bot.computer.memory import watch
from bot.computer.strategy import choose
from bot.game import moves, rules
from bot.game.chance import roll
from bot.game.moves import Move, Refusal, Refused
from bot.game.state import Ending, Game, Step
from bot.game.view import View, public_view
from bot.table import lesson
from bot.table.change import Change
from bot.table.deadlines import LEAST_DEALING_SECONDS, longest_wait
from bot.table.events import Event, Happening, events_of
from bot.table.luck import ScriptedLuck
from bot.table.phases import Closing, Phase, Reminder
from bot.table.players import Computer
from bot.table.refusals import TableRefusal
from bot.table.state import TableState

CLOCK_SLACK_SECONDS = 3  # the cards' clock may be this early, rather than cost every card a second upload


def turn_hourglass(change: Change, no_dm: Collection[int]) -> None:
    deadline, shown = change.now + change.state.options.hourglass, change.state.cards_vanish
    close_enough = shown is not None and 0 <= deadline - shown <= CLOCK_SLACK_SECONDS
    change.set(phase=Phase.HOURGLASS, deadline=deadline, cards_vanish=shown if close_enough else deadline)
    for seat in change.state.people.keys() & no_dm:
        change.set_player(seat, no_dm=True)


def hold_hourglass(change: Change) -> None:
    """The cards stay while some are on their way, but only for as long as this can be saved again."""
    hourglass = change.state.options.hourglass
    deadline = change.now + max(hourglass, LEAST_DEALING_SECONDS)
    change.set(phase=Phase.DEALING, deadline=deadline, cards_vanish=change.now + hourglass)


def studying_seat(change: Change, user_id: int) -> int:
    seat = change.seat(user_id)
    if not change.state.cards_visible(change.now):
        raise Refused(TableRefusal.HOURGLASS_OVER)
    return seat


def ready(change: Change, user_id: int, *, on_card: bool = False) -> None:
    seat = studying_seat(change, user_id)
    person = change.state.people[seat]
    if person.ready_on_card if on_card else person.ready:
        raise Refused(TableRefusal.ALREADY_READY)
    change.set_player(seat, ready=True, ready_on_card=on_card)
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


def place_from_hand(change: Change, user_id: int, field: int) -> None:
    seat = change.seat(user_id)
    if change.game.active != seat or change.game.hand is None:
        raise Refused(TableRefusal.NO_TOKEN_IN_HAND)
    make_move(change, moves.Place(seat, field))


def aim_multi(change: Change, user_id: int, aiming: bool) -> None:
    seat = change.seat(user_id)
    if aiming and (not change.game.seats[seat].kept or change.game.seats[seat].full):
        raise Refused(Refusal.NOTHING_TO_PLACE)
    if change.state.people[seat].aiming_multi != aiming:
        change.set_player(seat, aiming_multi=aiming)


def place_multi(change: Change, user_id: int, field: int) -> None:
    aim_multi(change, user_id, False)
    make_move(change, moves.PlaceKept(change.seat(user_id), field))


def is_away(state: TableState, user_id: int) -> bool:
    seat = state.seat_of(user_id)
    return seat is not None and state.game is not None and state.game.seats[seat].away


def come_back(change: Change, user_id: int) -> None:
    seat = change.seat(user_id)
    if not is_away(change.state, user_id):
        raise Refused(TableRefusal.NOT_AWAY)
    make_move(change, moves.ComeBack(seat))


def play_computer(change: Change) -> None:
    """As far as the next thing that is worth looking at."""
    seat = change.game.active
    computer = change.state.players[seat]
    while True:
        memory, rng = change.state.memories[seat], change.rng(f"choice {change.state.stamp}")
        assert isinstance(computer, Computer) and memory
        make_move(change, choose(public_view(change.game), memory, computer.level, rng))
        if change.game.step not in (Step.SECOND_PICK, Step.DECLARE, Step.GUESS):
            return


def set_paused(change: Change, paused: bool) -> None:
    change.set(paused=paused)
    if change.state.phase is Phase.PLAYING:
        _restart_timer(change)


def make_move(change: Change, move: Move) -> None:
    if isinstance(move, moves.Flip):
        _follow_script(change, move.slot)
    state, before = change.state, change.game
    game = rules.play(before, move)
    change.moves.append(move)
    if game.step is Step.ROLL:  # H4
        opening = _open_turn(change, game)
        change.moves.append(opening)
        game = rules.play(game, opening)
    seen_before, seen_after = public_view(before), public_view(game)
    # A Multi placed or a seat left out of turn is no step: the panel's buttons stay good.
    stepped = (game.turn, game.step, game.matches) != (before.turn, before.step, before.matches)
    change.set(
        game=game,
        phase={Step.STUDY: state.phase, Step.OVER: Phase.FINISHED}.get(game.step, Phase.PLAYING),
        stamp=state.stamp + stepped,
        reminder=Reminder.DONE if stepped and state.reminder is Reminder.SHOWN else state.reminder,
        first_round_over=state.first_round_over or _starts_another_round(before, game),
    )
    seats_changed = isinstance(move, moves.TimeOut | moves.ComeBack | moves.Leave)
    if game.turn != before.turn or (seats_changed and bool(change.state.present) != bool(state.present)):
        _restart_timer(change)
    for seat, person in change.state.people.items():
        if stepped and person.aiming_multi and seat in (before.active, game.active):
            change.set_player(seat, aiming_multi=False)  # or their next tap on a field might surprise them
    for event in events_of(seen_before, move, seen_after):
        change.announce(event)
    if any(state.memories):
        _let_computers_watch(change, seen_before, seen_after)
    if seats_changed and change.state.host != state.host:
        _after_the_host_left(change)


def _open_turn(change: Change, game: Game) -> Move:
    if not isinstance(change.state.setup.luck, ScriptedLuck):
        return moves.Roll(roll(change.rng(f"turn {game.turn}")))
    return moves.Roll(lesson.dice(game)) if game.turn <= lesson.LAST_TURN else moves.CutShort()


def _follow_script(change: Change, slot: int) -> None:
    setup = change.state.setup
    if isinstance(setup.luck, ScriptedLuck):
        game = lesson.before_flip(change.game, slot, setup.luck.shown)
        change.set(game=game, setup=replace(setup, luck=ScriptedLuck((*setup.luck.shown, slot))))


def _after_the_host_left(change: Change) -> None:
    if change.state.host is not None:
        change.announce(Event(Happening.NEW_HOST, change.state.host))
    elif not change.state.counts:  # H15
        change.set(phase=Phase.CLOSED, closing=Closing.DESERTED)
    elif not change.state.over:
        make_move(change, moves.CutShort())


def _starts_another_round(before: Game, after: Game) -> bool:
    if after.ending is Ending.CALLED:
        return True
    then, now = ((game.active - game.first) % len(game.seats) for game in (before, after))
    return 0 < before.turn < after.turn and now <= then


def _restart_timer(change: Change) -> None:
    change.set(deadline=change.now + longest_wait(change.state), reminder=Reminder.PENDING)


def _let_computers_watch(change: Change, before: View, after: View) -> None:
    state = change.state
    rng = change.rng(f"watching {state.stamp}")
    memories = (
        watch(memory, before, after, player.level, rng) if memory and isinstance(player, Computer) else None
        for player, memory in zip(state.players, state.memories, strict=True)
    )
    change.set(memories=tuple(memories))
