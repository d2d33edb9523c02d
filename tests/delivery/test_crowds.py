"""Under a crowd, games under way come first, then cards, then everything else."""

import asyncio
import threading
import time
from contextlib import contextmanager

import pytest

from bot.clock import Clock
from bot.delivery.crowding import STAY_BUSY_SECONDS
from bot.delivery.pacer import KEPT_FOR_GAMES, PERMITS
from bot.delivery.priority import LONGEST_WAIT_SECONDS, Priority
from bot.delivery.turnstile import MOST_A_TURN, Turnstile
from bot.threads import FOR_GAMES, FOR_THE_REST
from harness.loopback.world import EVERYTHING, MANAGE_SERVER
from harness.loopback_scene import PATIENCE_SECONDS, public, until

BUSY = "I am too busy for that just now. Please try again in a minute."

MOST_PACED = 10  # so that a few tables make a crowd
TABLES = 8  # the cards of five take all the permits, and 12 cards wait


@pytest.fixture(autouse=True)
def a_small_crowd_is_enough(monkeypatch):
    monkeypatch.setattr("bot.delivery.crowding.MOST_PACED", MOST_PACED)


async def open_lobbies(scene, count):
    """Returns the host and the lobby of each. The scene goes back to its own channel and people."""
    room, members, lobbies = scene.room, scene.members, []
    for _ in range(count):
        scene.room, scene.members = scene.world.new_room(), [scene.world.new_person("X") for _ in range(4)]
        await scene.lobby(4)
        lobbies.append((scene.members[0], scene.table.the("begin")))
    scene.room, scene.members = room, members
    await scene.wait(2)
    return lobbies


async def said(sending):
    """The private answer to a click or a command. The clock stands still, so that a backlog stays."""
    async with asyncio.timeout(PATIENCE_SECONDS):
        return "".join(answer.text for answer in (await (await sending).answered).private)


def click(scene, person, message, verb):
    return scene.discord.click(person, message, message.button(verb))


async def begin_at_once(scene, lobbies):
    """Returns the answers, once all that can be sent in this instant has been."""
    app, answers = scene.bot.app, []
    for host, lobby in lobbies:
        answers.append(await said(click(scene, host, lobby, "begin")))
        await until(lambda: len(app.tasks.running) == app.delivery.pacer.line.length())
    return answers


async def test_what_is_new_is_turned_away_while_cards_are_behind_and_taken_once_they_are_out(scene, caplog):
    (ala, bartek, celina, darek, _), discord, world = scene.members, scene.discord, scene.world
    await scene.begin(variant="easy")
    await scene.play()
    result, lobbies = scene.table.the("rematch"), await open_lobbies(scene, TABLES)
    asks = [
        lambda: discord.slash(celina, world.new_room(), "start"),
        lambda: discord.slash(celina, world.new_room(), "night"),
        lambda: discord.slash(celina, world.new_room(), "daily"),
        lambda: discord.slash(darek, world.dm(darek.id), "daily"),
        lambda: discord.slash(bartek, world.dm(bartek.id), "learn"),
        lambda: discord.slash(ala, world.dm(ala.id), "start"),
        lambda: discord.slash(ala, scene.room, "stats"),
        lambda: discord.slash(ala, scene.room, "leaderboard"),
        *(lambda verb=verb: click(scene, ala, result, verb) for verb in ("replay", "review", "rematch")),
    ]
    assert await begin_at_once(scene, lobbies) == [""] * TABLES
    assert [await said(ask()) for ask in asks] == [BUSY] * len(asks)
    assert (len(scene.bot.app.tables), len(scene.bot.app.nights)) == (TABLES, 0)
    assert not await scene.database.read("SELECT * FROM daily_tries")
    assert caplog.text.count("the bot is too busy") == 1
    assert BUSY not in await said(discord.slash(ala, scene.room, "forget"))

    await scene.settle()
    assert len(scene.cards_in_sight()) == TABLES * 4
    assert await said(asks[0]()) == BUSY
    await scene.wait(STAY_BUSY_SECONDS)
    for ask in asks:
        answer = await scene.outcome(await ask())
        assert answer is None or BUSY not in answer.text
    assert (len(scene.bot.app.tables), len(scene.bot.app.nights)) == (TABLES + 6, 1)


async def test_begin_is_refused_only_at_twice_that_backlog_and_the_lobby_stays(scene):
    ala, bartek = scene.members[:2]
    await scene.slash(ala, "night")
    night = scene.table.the("night")
    await scene.press(bartek, "night", "join")
    lobbies = await open_lobbies(scene, 12)
    answers = await begin_at_once(scene, lobbies)
    assert answers == [""] * 11 + [BUSY]
    assert await said(scene.discord.click(ala, night, night.button("night", "begin"))) == BUSY
    await scene.settle()
    assert await begin_at_once(scene, lobbies[-1:]) == [""]
    assert await scene.press(ala, "night", "begin") is None
    assert len(scene.cards_in_sight()) == 12 * 4 + 2


async def test_a_game_under_way_does_not_wait_for_other_tables_cards(scene):
    await scene.hourglass(4)
    for member in scene.members[:3]:
        await scene.ready(member)
    await begin_at_once(scene, await open_lobbies(scene, TABLES))
    last, now = scene.members[3], scene.time
    assert await said(click(scene, last, scene.dms(last)[0], "ready")) == ""
    await until(lambda: scene.table.having("board"))
    assert await said(scene.discord.click(scene.mover, *scene.table.flip(0))) == ""
    await until(lambda: "A1 is" in scene.table.news)
    assert scene.time == now
    assert len(scene.cards_in_sight()) == 5 * 4


async def ask_for_the_daily_deal_at_once(scene, people):
    """The first DM is slow to open, until the gate that this returns is set."""
    gate, room = asyncio.Event(), scene.world.new_room()
    held = scene.discord.fail("open_dm", gate=gate)
    asked = [await scene.discord.slash(scene.world.new_person("X"), room, "daily") for _ in range(people)]
    await until(lambda: held.hits and scene.bot.app.delivery.dms.line.length() == people - 1)
    return gate, asked


async def test_a_tables_dms_open_before_those_of_a_crowd_that_wants_the_daily_deal(scene, monkeypatch):
    monkeypatch.setattr("bot.delivery.dms.LONGEST_TURN_SECONDS", PATIENCE_SECONDS)
    ala, bartek = scene.members[:2]
    gate, asked = await ask_for_the_daily_deal_at_once(scene, 60)
    assert await said(scene.discord.slash(ala, scene.room, "start")) == ""
    for member, verb in ((bartek, "join"), (ala, "begin")):
        assert await said(click(scene, member, scene.table.the(verb), verb)) == ""
    gate.set()
    await until(lambda: len(scene.cards_in_sight()) == 2)  # while the clock stands still
    assert list(scene.world.dms)[:3] == [asked[0].person.id, ala.id, bartek.id]
    await scene.settle()
    assert all(public(scene.world.dm(each.person.id)).having("daily") for each in asked)


async def test_a_crowd_that_wants_the_daily_deal_is_turned_away_before_a_table_is(scene, monkeypatch):
    monkeypatch.setattr("bot.delivery.dms.LONGEST_TURN_SECONDS", PATIENCE_SECONDS)
    monkeypatch.setattr("bot.delivery.crowding.MOST_EXTRAS", 10)
    await ask_for_the_daily_deal_at_once(scene, 12)
    assert await said(scene.discord.slash(scene.members[0], scene.room, "daily")) == BUSY
    assert await said(scene.discord.slash(scene.members[0], scene.room, "start")) == ""


async def test_those_who_have_waited_for_their_dm_are_not_turned_away_by_a_later_crowd(scene, monkeypatch):
    monkeypatch.setattr("bot.delivery.dms.LONGEST_TURN_SECONDS", PATIENCE_SECONDS)
    gate, asked = await ask_for_the_daily_deal_at_once(scene, 3)
    monkeypatch.setattr("bot.delivery.crowding.MOST_EXTRAS", -1)
    gate.set()
    await scene.settle()
    assert all(public(scene.world.dm(each.person.id)).having("daily") for each in asked)


async def test_a_new_game_is_turned_away_while_edits_by_token_are_behind(scene, monkeypatch):
    monkeypatch.setattr("bot.delivery.crowding.MOST_BY_TOKEN", 0.5)
    monkeypatch.setattr("bot.delivery.services.TOKEN_CALLS_AT_ONCE", 1)
    await scene.restart()
    await scene.begin(roll="blue grey")
    await scene.flip("blue")
    gate = asyncio.Event()
    scene.discord.fail("token_edit", gate=gate)
    assert await said(click(scene, scene.mover, scene.table.panel, "place")) == ""
    await until(scene.bot.app.delivery.token_calls.line.length)  # the pool is held, and the DM board waits
    assert await said(scene.discord.slash(scene.members[2], scene.world.new_room(), "start")) == BUSY
    assert await said(scene.discord.click(scene.mover, *scene.table.flip(scene.slot_of("red")))) == ""
    gate.set()
    await scene.settle()
    assert "❤️" in scene.table.pool


async def starve_the_rest(scene):
    """Let games hold so many permits that only games and cards get any."""
    await scene.wait(2)
    return [await scene.bot.app.delivery.pacer.take(Priority.TABLE) for _ in range(PERMITS - KEPT_FOR_GAMES)]


def pass_time(scene, seconds):
    scene.time += seconds
    scene.clock.ring_due()


async def as_permits_come_back(scene, condition):
    """Wait for the condition, and let time pass only while a request waits for a permit to be ready."""
    alarm = scene.bot.app.delivery.pacer._alarm

    def look():
        if not condition() and alarm.is_set:
            pass_time(scene, 2)
        return condition()

    await until(look)


async def test_an_invitation_that_is_put_off_holds_up_no_card_and_no_card_removal(scene):
    ala, bartek, celina, darek, ewa = scene.members
    await scene.hourglass(hourglass=30)
    await starve_the_rest(scene)
    for person in (ala, ewa):
        await scene.discord.slash(person, scene.room, "daily")
    await until(lambda: scene.bot.app.delivery.pacer.line.length() == 2)
    pass_time(scene, 30)
    await until(lambda: not scene.cards_in_sight())

    scene.room = scene.world.new_room()
    pass_time(scene, 2)
    assert await said(scene.discord.slash(celina, scene.room, "start")) == ""
    for member, verb in ((darek, "join"), (celina, "begin")):
        assert await said(click(scene, member, scene.table.the(verb), verb)) == ""
    await as_permits_come_back(scene, lambda: len(scene.cards_in_sight()) == 2)
    assert not any(public(scene.world.dm(each.id)).having("daily") for each in (ala, bartek, ewa))


async def test_a_share_that_games_leave_no_room_for_ends_after_a_minute_and_can_be_copied(scene, ala):
    await ala.score(9, 20)
    await starve_the_rest(scene)
    sharing = await click(scene, ala.person, ala.table.the("share"), "share")
    await until(scene.bot.app.delivery.pacer.line.length)
    pass_time(scene, 2)
    await until(lambda: sharing.kind)
    pass_time(scene, LONGEST_WAIT_SECONDS - 2)
    await until(lambda: sharing.private)
    assert "Copy this" in sharing.private[0].text
    assert not scene.bot.app.delivery.pacer.line.length()


async def test_someone_whose_dm_is_not_opened_in_a_minute_is_told_busy_and_can_ask_again(scene):
    ala, dms = scene.members[0], scene.bot.app.delivery.dms
    with await dms._turns.take(Priority.CARD):  # other people's DMs are being opened all this time
        asking = await scene.discord.slash(ala, scene.room, "daily")
        await until(dms.line.length)
        pass_time(scene, 2)
        await until(lambda: asking.kind)
        pass_time(scene, LONGEST_WAIT_SECONDS - 2)
        await scene.settle()
    assert [answer.text for answer in asking.private] == [BUSY]
    assert "waiting in your DMs" in await said(scene.discord.slash(ala, scene.room, "daily"))


async def test_an_invitation_that_waits_for_minutes_keeps_its_place_and_warns_nobody(scene, caplog):
    ala, line = scene.members[0], scene.bot.app.delivery.pacer.line
    permits = await starve_the_rest(scene)
    asking = await scene.discord.slash(ala, scene.room, "daily")
    await until(lambda: ala.id in scene.world.dms and line.length())
    pass_time(scene, 2)
    await until(lambda: asking.kind)
    pass_time(scene, LONGEST_WAIT_SECONDS)
    await until(lambda: asking.private)
    assert "I keep trying" in asking.private[0].text
    for permit in permits:
        permit.give_back(used=False)
    await scene.settle()
    assert public(scene.world.dm(ala.id)).having("daily")
    assert "outage" not in caplog.text


async def test_asking_again_in_a_crowd_keeps_the_invitation_that_is_there(scene, monkeypatch):
    ala = scene.members[0]
    await said(scene.discord.slash(ala, scene.room, "daily"))
    await scene.settle()
    invitation = public(scene.world.dm(ala.id)).the("daily")
    monkeypatch.setattr("bot.delivery.crowding.MOST_EXTRAS", -1)
    assert await said(scene.discord.slash(ala, scene.room, "daily")) == BUSY
    assert public(scene.world.dm(ala.id)).the("daily") is invitation


async def test_a_check_is_turned_away_while_busy_and_is_not_crowded_out_once_begun(scene):
    manager = scene.world.new_person("Manager", permissions=EVERYTHING | MANAGE_SERVER)
    await begin_at_once(scene, await open_lobbies(scene, TABLES))
    assert await said(scene.discord.slash(manager, scene.room, "check")) == BUSY
    await scene.settle()
    await scene.wait(STAY_BUSY_SECONDS)
    await starve_the_rest(scene)
    checking = await scene.discord.slash(manager, scene.room, "check")
    await scene.settle()
    assert "Discord took everything" in checking.private[0].text


async def test_a_games_last_move_is_saved_while_pictures_are_behind(scene):
    await scene.begin(variant="easy")
    drawn = threading.Event()
    drawing = asyncio.create_task(FOR_GAMES.run(lambda: drawn.wait(PATIENCE_SECONDS * 2)))
    playing, table = asyncio.create_task(scene.play()), scene.bot.app.tables.get(1)
    try:
        await until(lambda: table.state.over)
    finally:
        drawn.set()
        await asyncio.gather(drawing, playing)
    assert scene.table.having("rematch")


async def test_someone_who_asks_for_their_own_game_is_not_turned_away(scene, ala):
    await ala.begin("daily", scene.room)
    await begin_at_once(scene, await open_lobbies(scene, TABLES))
    assert await said(scene.discord.slash(scene.members[1], scene.room, "daily")) == BUSY
    assert "goes on" in await said(scene.discord.slash(ala.person, scene.room, "daily"))


@contextmanager
def slow_replays(monkeypatch):
    drawn = threading.Event()

    def draw_step(*_):
        drawn.wait(PATIENCE_SECONDS)
        return b"\x89PNG"

    monkeypatch.setattr("bot.screens.replay.draw_step", draw_step)
    try:
        yield
    finally:
        drawn.set()


async def test_cards_do_not_wait_for_the_pictures_of_replay(scene, monkeypatch):
    ala = scene.members[0]
    await scene.begin(variant="easy")
    await scene.play()
    replays = [await scene.press(member, "replay") for member in scene.members]
    scene.room = scene.world.new_room()
    await scene.lobby()
    await scene.wait(2)
    with slow_replays(monkeypatch):
        for member, replay in zip(scene.members, replays, strict=True):
            await scene.discord.click(member, replay, replay.button("replay", "next"))
        await until(lambda: FOR_THE_REST.jobs == len(replays))
        await said(click(scene, ala, scene.table.the("begin"), "begin"))
        await until(lambda: len(scene.cards_in_sight()) == 2)
        assert "Your secret card" in await said(click(scene, ala, scene.table.the("card"), "card"))
        assert await said(scene.discord.slash(ala, scene.room, "rules")) not in ("", BUSY)
        assert all("The deal" in replay.text for replay in replays)
    await scene.settle()
    assert all("Turn 1" in replay.text for replay in replays)


async def test_a_turnstile_lets_few_start_in_each_turn_of_the_loop_and_the_urgent_first():
    turnstile, started, counts = Turnstile(Clock(time.monotonic), 1000), [], [0]

    async def start(priority):
        await turnstile.take(priority)
        started.append(priority)

    arrivals = [Priority.DM_BOARD] * 3 * MOST_A_TURN + [Priority.CARD, Priority.TABLE]
    everyone = asyncio.gather(*map(start, arrivals))
    while not everyone.done():
        await asyncio.sleep(0)
        counts.append(len(started))
    assert max(map(int.__sub__, counts[1:], counts)) == MOST_A_TURN
    assert started[MOST_A_TURN : MOST_A_TURN + 2] == [Priority.TABLE, Priority.CARD]


async def test_a_turnstile_passes_over_someone_who_gave_up():
    turnstile = Turnstile(Clock(time.monotonic), 1)
    permit = await turnstile.take(Priority.TABLE)
    gone, patient = (asyncio.create_task(turnstile.take(Priority.TABLE)) for _ in range(2))
    await asyncio.sleep(0)
    assert turnstile.line.length() == 2
    gone.cancel()
    permit.give_back()
    await asyncio.wait_for(patient, PATIENCE_SECONDS)
    with pytest.raises(asyncio.CancelledError):
        await gone
