"""Nobody loses a turn, a card or a rating because Discord, the network, the clock or the disk failed."""

import asyncio
from math import inf

import pytest

from bot.clock import Clock
from bot.table.phases import Phase
from harness.loopback.world import GUILD_ID
from harness.loopback_scene import assert_tidy_result, break_storage, until

ORDINARY = "open_dm|send|edit|delete"


async def assert_a_fresh_turn(scene):
    """The first turn is still on, has its whole time, and does end."""
    await scene.wait(55)
    assert scene.state.game.turn == 1
    await scene.wait(30)
    assert scene.state.game.turn == 2


async def assert_a_whole_hourglass(scene, cards):
    assert len(scene.cards_in_sight()) == cards
    await scene.wait(75)
    assert len(scene.cards_in_sight()) == cards
    await scene.wait(26)
    assert (scene.cards_in_sight(), scene.state.phase) == ([], Phase.PLAYING)


async def gateway_down(scene, shard=0):
    """Returns what brings it back."""
    gate = asyncio.Event()
    held = scene.discord.fail("socket", gate=gate)
    await scene.discord.drop_gateway(shard=shard)
    await until(lambda: held.hits)

    async def mend():
        gate.set()
        await until(lambda: all(scene.bot._shards_up.values()))
        await scene.settle()

    return mend


@pytest.mark.parametrize("seconds", [105, 900])
async def test_the_hourglass_waits_for_the_cards(scene, seconds):
    await scene.lobby()
    scene.discord.fail(ORDINARY, 503, times=inf)
    await scene.press(scene.members[0], "begin")
    await scene.wait(seconds)
    assert (scene.cards_in_sight(), scene.state.phase) == ([], Phase.DEALING)
    scene.discord.faults.clear()
    await scene.wait(20)
    await assert_a_whole_hourglass(scene, cards=2)


@pytest.mark.parametrize("trouble", ["gateway", "process", "disk", "response"])
async def test_a_card_that_could_not_be_fetched_gets_another_hourglass(scene, trouble):
    bartek = scene.members[1]
    scene.world.dm(bartek.id).closed = True
    await scene.hourglass()
    if trouble == "gateway":
        mend = await gateway_down(scene)
        await scene.wait(200)
        await mend()
    elif trouble == "process":
        await scene.restart(down_for=200, crash=True)
    elif trouble == "disk":
        mend = await break_storage(scene, "locked")
        assert "try again" in (await scene.press(bartek, "card")).text
        await scene.wait(200)
        await mend()
    else:
        await scene.wait(90)
        scene.discord.fail("callback", 503, times=inf)
        hourglass = scene.table.the("card")
        await scene.discord.click(bartek, hourglass, hourglass.button("card"))
        await scene.until_called("callback", 503)
        scene.discord.faults.clear()
    await scene.wait(12)
    assert (await scene.press(bartek, "card")).files == ["card.png"]
    await assert_a_whole_hourglass(scene, cards=2)


async def test_a_card_that_was_fetched_gets_no_second_hourglass_from_a_restart(scene):
    scene.world.dm(scene.members[1].id).closed = True
    await scene.hourglass()
    await scene.press(scene.members[1], "card")
    await scene.restart(down_for=200, crash=True)
    assert (scene.cards_in_sight(), scene.state.phase) == ([], Phase.PLAYING)


@pytest.mark.parametrize("answer", [(503, 0), (403, 50001), (404, 10003), (404, 10004)])
async def test_timers_wait_for_a_server_that_is_unavailable(scene, answer):
    await scene.begin(roll="blue grey")
    await scene.discord.set_guild_available(GUILD_ID, False)
    await until(lambda: scene.bot.app.presence.guild_is_down(GUILD_ID))
    scene.discord.fail(ORDINARY, *answer, times=inf)
    scene.bot.app.display.of(scene.bot.app.tables.get(1)).retry(
        rewrite=True
    )  # as if a write had been on its way
    await scene.wait(300)
    scene.discord.faults.clear()
    await scene.discord.set_guild_available(GUILD_ID, True)
    await until(lambda: scene.bot.app.presence.since(GUILD_ID))
    await scene.settle()
    await assert_a_fresh_turn(scene)


async def test_a_ban_is_sat_out_in_silence_and_named(scene, caplog):
    await scene.begin()
    ban = scene.discord.fail(".*", 429, html=True, retry_after=1800, times=inf)
    await scene.wait(1800)
    assert ban.hits <= 3  # those that were on their way together
    assert "turns this address away for 1800 s" in caplog.text
    scene.discord.faults.clear()
    await scene.wait(31)
    await assert_a_fresh_turn(scene)


@pytest.mark.parametrize(
    "answer",
    [
        *({"status": status, "html": True} for status in (200, 400, 401, 403, 404, 407, 502)),
        *({"status": 400, "code": code} for code in (20028, 40004, 40006, 40062, 110001, 130000)),
        {"status": 503},
        {"reset": True},
    ],
    ids=str,
)
async def test_no_turn_is_taken_while_nothing_can_be_written(scene, answer):
    await scene.begin()
    await scene.wait(45)  # past the reminder, so that the bot has nothing to write and no way to know
    scene.discord.fail(".*", times=inf, **answer)
    await scene.wait(300)
    scene.discord.faults.clear()
    await scene.wait(20)
    assert (scene.state.game.turn, scene.state.paused, len(scene.table.messages)) == (1, False, 2)
    await scene.wait(30)
    assert scene.state.game.turn == 1
    await scene.wait(40)
    assert scene.state.game.turn == 2


async def test_a_shard_that_is_down_stops_only_its_own_games(scene):
    scene.discord.shards = 2
    rooms = [scene.world.new_room(guild_id=scene.discord.new_guild(shard)) for shard in (0, 1)]
    await scene.restart()
    for scene.room in rooms:
        await scene.begin()
    await scene.wait(40)
    mend = await gateway_down(scene, shard=1)
    await scene.wait(25)
    assert [scene.bot.app.tables.in_channel(room.id).state.game.turn for room in rooms] == [2, 1]
    await scene.wait(50)
    await mend()
    await scene.wait(10)
    assert [scene.bot.app.tables.in_channel(room.id).state.game.turn for room in rooms] == [3, 1]


def test_the_bots_own_clock_ignores_the_time_of_day_being_set():
    time_of_day = [1_800_000_000.0]
    clock = Clock.steady(lambda: time_of_day[0])
    before = clock.now()
    time_of_day[0] -= 3600
    assert 0 <= clock.now() - before < 60
    assert clock.skew() <= -3600


@pytest.mark.parametrize("hours", [-1, 1])
async def test_the_hourglass_keeps_its_length_when_the_clock_is_set(scene, hours):
    await scene.hourglass()
    scene.clock.time_of_day = lambda: scene.time + hours * 3600
    await assert_a_whole_hourglass(scene, cards=2)


async def test_cards_go_when_the_clock_was_set_back_over_a_restart(scene):
    await scene.hourglass()
    await scene.restart(down_for=-3600)
    await assert_a_whole_hourglass(scene, cards=2)


@pytest.mark.parametrize("verb", ["card", "board"])
async def test_private_screens_are_answered_while_the_database_is_slow(scene, verb):
    await (scene.hourglass() if verb == "card" else scene.begin())
    message, alarms = scene.table.the(verb), len(scene.clock._alarms)
    async with scene.database._lock:
        interaction = await scene.discord.click(scene.members[0], message, message.button(verb))
        await until(lambda: len(scene.clock._alarms) > alarms)
        scene.time += 2
        scene.clock.ring_due()
        await until(lambda: interaction.kind)
        scene.time += 2
    answer = await scene.outcome(interaction)
    assert answer.files == ["card.png"] if verb == "card" else answer.buttons("field")
    await scene.wait(100)
    assert not scene.cards_in_sight()


@pytest.mark.parametrize("how", ["full", "locked"])
async def test_cards_go_if_the_disk_fails_while_dealing_and_are_dealt_again(scene, how):
    scene.discord.fail("open_dm", 503, times=inf, holding=str(scene.members[1].id))
    await scene.lobby(variant="easy")
    await scene.press(scene.members[0], "begin")
    assert len(scene.cards_in_sight()) == 1
    mend = await break_storage(scene, how)
    await scene.wait(101)
    assert not scene.cards_in_sight()
    scene.discord.faults.clear()
    await mend()
    await scene.wait(20)
    await assert_a_whole_hourglass(scene, cards=2)
    await scene.play()
    assert_tidy_result(scene)


async def test_a_lobby_is_not_closed_for_an_outage(scene):
    await scene.lobby()
    mend = await gateway_down(scene)
    await scene.wait(1200)
    await mend()
    assert await scene.press(scene.members[0], "begin") is None
