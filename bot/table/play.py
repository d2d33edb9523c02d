"""The edits of the hourglass and the turns."""

from collections.abc import Callable, Collection
from dataclasses import replace

from bot.computer.memory import watch
from bot.computer.strategy import choose
from bot.engine.deadline import LEAST_SECONDS_TO_CLICK
from bot.game import moves, rules
from bot.game.moves import Move, Refusal, Refused
from bot.game.state import Ending, Game, Step
from bot.game.view import View, public_view
from bot.table.draft import TableDraft
from bot.table.events import Event, Happening, events_of
from bot.table.phases import Closing, Phase, Reminder
from bot.table.players import Computer, Person
from bot.table.refusals import MisTap
from bot.table.state import TableState
from bot.table.time_limits import LEAST_DEALING_SECONDS, longest_wait

CLOCK_SLACK_SECONDS = 3  # the time on a card may be this early, which saves uploading it again


def turn_hourglass(draft: TableDraft) -> None:
    deadline, shown = draft.now + draft.state.options.hourglass, draft.state.cards_vanish
    vanish = shown if shown is not None and 0 <= deadline - shown <= CLOCK_SLACK_SECONDS else deadline
    draft.state = replace(
        draft.state, phase=Phase.HOURGLASS, deadline=deadline, cards_vanish=vanish, cards_unseen=False
    )


def hold_hourglass(draft: TableDraft) -> None:
    """Put off the hourglass while cards are still being sent. They vanish unless this is repeated."""
    hourglass = draft.state.options.hourglass
    deadline, vanish = draft.now + max(hourglass, LEAST_DEALING_SECONDS), draft.now + hourglass
    draft.state = replace(draft.state, phase=Phase.DEALING, deadline=deadline, cards_vanish=vanish)


def run_out_hourglass(draft: TableDraft, never_shown: Collection[int]) -> None:
    """Start play. The game will not be recorded for anyone who has to play it blind (H15)."""
    state = draft.state
    blind = [
        seat
        for seat, person in state.people.items()
        if seat in never_shown and not (person.ready or person.helped)
    ]
    draft.state = replace(state, excused=(*state.excused, *blind))
    make_move(draft, moves.EndHourglass())


def studying_seat(draft: TableDraft, user_id: int) -> int:
    """Find this person's seat. Raises `Refused` unless they may still look at their card."""
    seat = draft.seat(user_id)
    if not draft.state.cards_visible(draft.now):
        raise Refused(MisTap.HOURGLASS_OVER)
    return seat


def ready(draft: TableDraft, user_id: int, *, on_card: bool = False) -> None:
    seat = studying_seat(draft, user_id)
    person = draft.state.people[seat]
    if person.ready_on_card if on_card else person.ready:
        raise Refused(MisTap.ALREADY_READY)
    draft.put_person(seat, replace(person, ready=True, ready_on_card=on_card))
    draft.state = replace(draft.state, cards_unseen=False)
    start_if_all_ready(draft)


def start_if_all_ready(draft: TableDraft) -> None:
    studying = draft.state.phase in (Phase.DEALING, Phase.HOURGLASS)
    if studying and all(person.ready for person in draft.state.people.values()):
        make_move(draft, moves.EndHourglass())


def take_turn(draft: TableDraft, user_id: int, move: Callable[[int], Move], step_number: int | None) -> None:
    """Make a person's move. If its button was drawn for a step, that must be the present one."""
    seat = draft.seat(user_id)
    if step_number is not None and step_number != draft.state.step_number:
        raise Refused(MisTap.STALE)
    make_move(draft, move(seat))


def place_from_hand(draft: TableDraft, user_id: int, field: int) -> None:
    seat = draft.seat(user_id)
    if draft.game.active != seat or draft.game.hand is None:
        raise Refused(MisTap.NO_TOKEN_IN_HAND)
    make_move(draft, moves.Place(seat, field))


def aim_multi(draft: TableDraft, user_id: int, aiming: bool) -> None:
    """Start or stop asking this person for the field of a kept Multi."""
    seat = draft.seat(user_id)
    if aiming and (not draft.game.seats[seat].kept or draft.game.seats[seat].full):
        raise Refused(Refusal.NOTHING_TO_PLACE)
    if not (aiming or draft.state.people[seat].aiming_multi):
        raise Refused(MisTap.STALE)
    draft.put_person(seat, replace(draft.state.people[seat], aiming_multi=aiming))


def place_multi(draft: TableDraft, user_id: int, field: int) -> None:
    if draft.state.people[draft.seat(user_id)].aiming_multi:
        aim_multi(draft, user_id, False)
    make_move(draft, moves.PlaceKept(draft.seat(user_id), field))


def is_away(state: TableState, user_id: int) -> bool:
    seat = state.seat_of(user_id)
    return seat is not None and state.game is not None and state.game.seats[seat].away


def come_back(draft: TableDraft, user_id: int) -> None:
    seat = draft.seat(user_id)
    if not is_away(draft.state, user_id):
        raise Refused(MisTap.NOT_AWAY)
    make_move(draft, moves.ComeBack(seat))


def play_computer(draft: TableDraft) -> None:
    """Make a computer's moves, up to the next step that is worth looking at."""
    seat = draft.game.active
    computer = draft.state.players[seat]
    while True:
        memory, rng = draft.state.memories[seat], draft.rng_for(f"choice {draft.state.step_number}")
        assert isinstance(computer, Computer) and memory
        make_move(draft, choose(public_view(draft.game), memory, computer.level, rng))
        if draft.game.step not in (Step.SECOND_PICK, Step.DECLARE, Step.GUESS):
            return


def remind(draft: TableDraft, ends: float) -> None:
    set_clock(draft, ends)
    draft.state = replace(draft.state, reminder=Reminder.SHOWN)


def set_clock(draft: TableDraft, ends: float) -> None:
    """Move the turn's end, so that the panel's clock shows time given back after a failure."""
    draft.state = replace(draft.state, deadline=ends)


def set_paused(draft: TableDraft, paused: bool) -> None:
    draft.state = replace(draft.state, paused=paused)
    if draft.state.phase is Phase.PLAYING:
        _restart_timer(draft)


def make_move(draft: TableDraft, move: Move) -> None:
    """Play a move by the rules, and bring the timer, the news and the computers' memories up to date."""
    if isinstance(move, moves.Flip) and (arranged := draft.state.kind.before_flip(draft.game, move.slot)):
        draft.state = replace(draft.state, kind=arranged[0], game=arranged[1])
    state, before = draft.state, draft.game
    game, played = rules.play(before, move), [move]
    if game.step is Step.ROLL:
        played.append(state.kind.open_turn(game, draft.rng_for(f"turn {game.turn}")))
        game = rules.play(game, played[-1])
    draft.moves += played
    seen_before, seen_after = public_view(before), public_view(game)
    if events := events_of(seen_before, move, seen_after):
        news = draft.add_news(events)
    else:  # after a flip, the last turn's news would seem to be about this token
        news = () if isinstance(move, moves.Flip) else state.events
    # Placing a Multi or leaving, out of turn, is not a step, so the panel's buttons stay valid.
    stepped = (game.turn, game.step, game.matches) != (before.turn, before.step, before.matches)
    draft.state = replace(
        state,
        game=game,
        moves=state.moves + len(played),
        phase={Step.STUDY: state.phase, Step.OVER: Phase.FINISHED}.get(game.step, Phase.PLAYING),
        step_number=state.step_number + stepped,
        reminder=Reminder.DONE if stepped and state.reminder is Reminder.SHOWN else state.reminder,
        first_round_over=state.first_round_over or _starts_another_round(before, game),
        events=news,
    )
    seats_changed = isinstance(move, moves.TimeOut | moves.ComeBack | moves.Leave)
    if game.turn != before.turn or (seats_changed and bool(draft.state.present) != bool(state.present)):
        _restart_timer(draft)
    elif stepped:  # so that the panel's clock shows the time that a late step gets
        soonest = draft.now + min(state.options.turn_timer, LEAST_SECONDS_TO_CLICK)
        if state.deadline < soonest:
            set_clock(draft, soonest)
    for seat in {before.active, game.active}:
        if stepped and isinstance(person := state.players[seat], Person) and person.aiming_multi:
            # Otherwise their next tap on a field would place the Multi when they meant the token in hand.
            draft.put_person(seat, replace(person, aiming_multi=False))
    if any(state.memories):
        _let_computers_watch(draft, seen_before, seen_after)
    if seats_changed and draft.state.host_seat != state.host_seat:
        _after_the_host_left(draft)


def _after_the_host_left(draft: TableDraft) -> None:
    if draft.state.host_seat is not None:
        draft.announce(Event(Happening.NEW_HOST, draft.state.host_seat))
    elif not draft.state.counts:  # H15
        draft.state = replace(draft.state, phase=Phase.CLOSED, closing=Closing.DESERTED)
    elif not draft.state.over:
        make_move(draft, moves.CutShort())


def _starts_another_round(before: Game, after: Game) -> bool:
    if after.ending is Ending.CALLED:
        return True
    then, now = ((game.active - game.first) % len(game.seats) for game in (before, after))
    return 0 < before.turn < after.turn and now <= then


def _restart_timer(draft: TableDraft) -> None:
    deadline = draft.now + longest_wait(draft.state)
    draft.state = replace(draft.state, deadline=deadline, reminder=Reminder.PENDING)


def _let_computers_watch(draft: TableDraft, before: View, after: View) -> None:
    state = draft.state
    rng = draft.rng_for(f"watching {state.step_number}")
    memories = (
        watch(memory, before, after, player.level, rng) if memory and isinstance(player, Computer) else None
        for player, memory in zip(state.players, state.memories, strict=True)
    )
    draft.state = replace(state, memories=tuple(memories))
