"""What a table does next by itself, with no Discord and no clock."""

from dataclasses import replace

import pytest

from bot.computer.memory import Level
from bot.engine.deadline import AT_ONCE
from bot.engine.report import Report
from bot.game import moves
from bot.game.moves import Flip
from bot.table import play
from bot.table.deadlines import Facts, next_deadline, step_is_visible
from bot.table.phases import Closing, Phase, Reminder
from bot.table.players import Computer, Person
from bot.table.state import TableState
from harness.playthrough import ON_A_SERVER
from harness.position import A, after, position

SHOWN = Report(pool_shown=True, shown=True, cards_out=True, written_at=9999)
TURN = TableState(1, ON_A_SERVER, (Person(1), Person(2)), 1060, Phase.PLAYING, position("r b"))
PAUSE, RESUME, GIVE_UP = {"paused": True}, {"paused": False}, {"closing": Closing.UNREACHABLE}
MISS = after(TURN.game, Flip(A, 0))


def write_to_test_discord(draft):
    """Stands for the engine's own step."""


def due(report=SHOWN, shown_at=1000, playable_since=0, **changes):
    """The time of the next deadline, and its edit: as the arguments that it is given, if it has any."""
    deadline = next_deadline(replace(TURN, **changes), Facts(report, 3, shown_at, playable_since))
    deadline = deadline and deadline.checked(report, write_to_test_discord)
    if deadline is None:
        return None
    given = getattr(deadline.edit, "keywords", {})
    return deadline.at, given if given else deadline.edit


def test_a_turn_has_a_reminder_and_then_an_end():
    assert due() == (1030, {"ends": 1060})
    assert due(reminder=Reminder.SHOWN) == (1060, {"move": moves.TimeOut()})


def test_a_late_step_gets_fifteen_seconds():
    assert due(reminder=Reminder.DONE, shown_at=1059) == (1060, {"ends": 1074})
    assert due(reminder=Reminder.DONE, shown_at=1059, deadline=1074) == (1074, {"move": moves.TimeOut()})


def test_the_timer_waits_while_nobody_can_play_and_then_starts_afresh():
    assert due(playable_since=None) is None
    assert due(playable_since=5000, reminder=Reminder.DONE) == (1060, {"ends": 5060})
    assert due(playable_since=5000, reminder=Reminder.DONE, deadline=5060) == (
        5060,
        {"move": moves.TimeOut()},
    )


def test_a_step_that_cannot_be_seen_pauses_the_game_and_costs_no_turn():
    assert due(Report(), shown_at=None) == (1090, PAUSE)
    assert due(Report(), shown_at=None, game=MISS) == (1090, PAUSE)


def test_a_miss_is_covered_after_it_was_seen_in_the_pool():
    assert due(game=MISS, shown_at=1010) == (1013, {"move": moves.Cover()})
    assert step_is_visible(replace(TURN, game=MISS), Report(pool_shown=True))
    assert not step_is_visible(TURN, Report(pool_shown=True))


def test_a_computer_thinks_for_less_than_a_reveal():
    at, what = due(players=(Computer(Level.EASY), Person(2)))
    assert (1000 < at < 1003, what) == (True, play.play_computer)


def test_the_hourglass_is_turned_when_the_cards_are_out():
    assert due(phase=Phase.DEALING) == (AT_ONCE, play.turn_hourglass)
    assert due(Report(), phase=Phase.DEALING) == (1060, play.hold_hourglass)
    assert due(Report(), phase=Phase.DEALING, dealt_at=-3000, playable_since=-3000) == (
        1060,
        GIVE_UP,
    )


def test_the_hourglass_waits_while_a_card_cannot_be_fetched():
    unfetched = SHOWN._replace(unfetched=True, never_shown=frozenset({1}))
    assert due(unfetched, phase=Phase.HOURGLASS) == (1060, {"never_shown": {1}})
    assert due(unfetched.outdated(), phase=Phase.HOURGLASS) == (1060, {"never_shown": {1}})
    assert due(unfetched, phase=Phase.HOURGLASS, playable_since=None) == (AT_ONCE, play.hold_hourglass)
    assert due(unfetched, phase=Phase.DEALING, playable_since=None) == (1060, play.hold_hourglass)


def test_no_turn_is_taken_until_discord_has_shown_that_it_works():
    assert due(SHOWN._replace(written_at=1030), reminder=Reminder.SHOWN) == (1060, write_to_test_discord)
    assert due(Report(), reminder=Reminder.SHOWN) is None


def test_with_everyone_away_the_game_waits():
    away = replace(TURN.game, seats=tuple(replace(seat, away=True) for seat in TURN.game.seats))
    assert due(game=away, deadline=1900) == (1900, {"closing": Closing.ABANDONED})


def test_a_computer_waits_for_room_in_the_channels_rate_limit():
    players = (Computer(Level.EASY), Person(2))
    assert due(SHOWN._replace(room_at=1004), players=players) == (1004, play.play_computer)


@pytest.mark.parametrize(
    ("phase", "meanwhile"),
    [
        (Phase.LOBBY, {"closing": Closing.IDLE}),
        (Phase.HOURGLASS, {"never_shown": set()}),
        (Phase.PLAYING, GIVE_UP),
    ],
)
def test_a_refusal_pauses_and_a_table_in_sight_resumes(phase, meanwhile):
    assert due(Report(forbidden=True), phase=phase) == (AT_ONCE, PAUSE)
    assert due(Report(forbidden=True), phase=phase, paused=True, playable_since=-9999) == (1060, meanwhile)
    assert due(phase=phase, paused=True) == (AT_ONCE, RESUME)


def test_a_channel_that_is_gone_ends_the_game_and_an_ended_game_has_no_deadline():
    assert due(Report(gone=True)) == (AT_ONCE, GIVE_UP)
    assert due(Report(gone=True), phase=Phase.CLOSED) is None
