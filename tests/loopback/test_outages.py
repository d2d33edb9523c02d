"""Nobody loses a turn, a card or a rating because Discord, the network, the clock or the disk failed."""

import asyncio
from math import inf

import pytest

from bot.clock import Clock
from bot.table.phases import Phase
from harness.loopback.world import GUILD_ID
from harness.rig import assert_tidy_result, break_storage, until

ORDINARY = "open_dm|send|edit|delete"


async def assert_a_fresh_turn(rig):
    """The first turn is still on, has its whole time, and does end."""
    await rig.wait(55)
    assert rig.state.game.turn == 1
    await rig.wait(30)
    assert rig.state.game.turn == 2


async def assert_a_whole_hourglass(rig, cards):
    assert len(rig.cards_in_sight()) == cards
    await rig.wait(75)
    assert len(rig.cards_in_sight()) == cards
    await rig.wait(26)
    assert (rig.cards_in_sight(), rig.state.phase) == ([], Phase.PLAYING)


async def gateway_down(rig, shard=0):
    """Returns what brings it back."""
    gate = asyncio.Event()
    held = rig.discord.fail("socket", gate=gate)
    await rig.discord.drop_gateway(shard=shard)
    await until(lambda: held.hits)

    async def mend():
        gate.set()
        await until(lambda: all(rig.bot._shards_up.values()))
        await rig.settle()

    return mend


@pytest.mark.parametrize("seconds", [105, 900])
async def test_the_hourglass_waits_for_the_cards(rig, seconds):
    await rig.lobby()
    rig.discord.fail(ORDINARY, 503, times=inf)
    await rig.press(rig.members[0], "begin")
    await rig.wait(seconds)
    assert (rig.cards_in_sight(), rig.state.phase) == ([], Phase.DEALING)
    rig.discord.faults.clear()
    await rig.wait(20)
    await assert_a_whole_hourglass(rig, cards=2)


@pytest.mark.parametrize("trouble", ["gateway", "process", "disk", "response"])
async def test_a_card_that_could_not_be_fetched_gets_another_hourglass(rig, trouble):
    bartek = rig.members[1]
    rig.world.dm(bartek.id).closed = True
    await rig.hourglass()
    if trouble == "gateway":
        mend = await gateway_down(rig)
        await rig.wait(200)
        await mend()
    elif trouble == "process":
        await rig.restart(down_for=200, crash=True)
    elif trouble == "disk":
        mend = await break_storage(rig, "locked")
        assert "try again" in (await rig.press(bartek, "card")).text
        await rig.wait(200)
        await mend()
    else:
        await rig.wait(90)
        rig.discord.fail("callback", 503, times=inf)
        hourglass = rig.table.the("card")
        await rig.discord.click(bartek, hourglass, hourglass.button("card"))
        await rig.until_called("callback", 503)
        rig.discord.faults.clear()
    await rig.wait(12)
    assert (await rig.press(bartek, "ready")).files == ["card.png"]
    await assert_a_whole_hourglass(rig, cards=2)


async def test_a_card_that_was_fetched_gets_no_second_hourglass_from_a_restart(rig):
    rig.world.dm(rig.members[1].id).closed = True
    await rig.hourglass()
    await rig.press(rig.members[1], "card")
    await rig.restart(down_for=200, crash=True)
    assert (rig.cards_in_sight(), rig.state.phase) == ([], Phase.PLAYING)


@pytest.mark.parametrize("answer", [(503, 0), (403, 50001), (404, 10003), (404, 10004)])
async def test_timers_wait_for_a_server_that_is_unavailable(rig, answer):
    await rig.begin(roll="blue grey")
    await rig.discord.set_guild_available(GUILD_ID, False)
    await until(lambda: rig.bot.app.presence.guild_is_down(GUILD_ID))
    rig.discord.fail(ORDINARY, *answer, times=inf)
    rig.bot.app.messages(rig.bot.app.tables.get(1)).redraw()  # as if a write had been on its way
    await rig.wait(300)
    rig.discord.faults.clear()
    await rig.discord.set_guild_available(GUILD_ID, True)
    await until(lambda: rig.bot.app.presence.since(GUILD_ID))
    await rig.settle()
    await assert_a_fresh_turn(rig)


async def test_a_ban_is_sat_out_in_silence_and_named(rig, caplog):
    await rig.begin()
    ban = rig.discord.fail(".*", 429, html=True, retry_after=1800, times=inf)
    await rig.wait(1800)
    assert ban.hits <= 3  # those that were on their way together
    assert "turns this address away for 1800 s" in caplog.text
    rig.discord.faults.clear()
    await rig.wait(31)
    await assert_a_fresh_turn(rig)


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
async def test_no_turn_is_taken_while_nothing_can_be_written(rig, answer):
    await rig.begin()
    await rig.wait(45)  # past the reminder, so that the bot has nothing to write and no way to know
    rig.discord.fail(".*", times=inf, **answer)
    await rig.wait(300)
    rig.discord.faults.clear()
    await rig.wait(20)
    assert (rig.state.game.turn, rig.state.paused, len(rig.table.messages)) == (1, False, 2)
    await rig.wait(30)
    assert rig.state.game.turn == 1
    await rig.wait(40)
    assert rig.state.game.turn == 2


async def test_a_shard_that_is_down_stops_only_its_own_games(rig):
    rig.discord.shards = 2
    rooms = [rig.world.new_room(guild_id=rig.discord.new_guild(shard)) for shard in (0, 1)]
    await rig.restart()
    for rig.room in rooms:
        await rig.begin()
    await rig.wait(40)
    mend = await gateway_down(rig, shard=1)
    await rig.wait(25)
    assert [rig.bot.app.tables.in_channel(room.id).state.game.turn for room in rooms] == [2, 1]
    await rig.wait(50)
    await mend()
    await rig.wait(10)
    assert [rig.bot.app.tables.in_channel(room.id).state.game.turn for room in rooms] == [3, 1]


def test_the_bots_own_clock_ignores_the_time_of_day_being_set():
    time_of_day = [1_800_000_000.0]
    clock = Clock.steady(lambda: time_of_day[0])
    before = clock.now()
    time_of_day[0] -= 3600
    assert 0 <= clock.now() - before < 60
    assert clock.skew() <= -3600


@pytest.mark.parametrize("hours", [-1, 1])
async def test_the_hourglass_keeps_its_length_when_the_clock_is_set(rig, hours):
    await rig.hourglass()
    rig.clock.time_of_day = lambda: rig.time + hours * 3600
    await assert_a_whole_hourglass(rig, cards=2)


async def test_cards_go_when_the_clock_was_set_back_over_a_restart(rig):
    await rig.hourglass()
    await rig.restart(down_for=-3600)
    await assert_a_whole_hourglass(rig, cards=2)


@pytest.mark.parametrize("verb", ["card", "board"])
async def test_private_screens_are_answered_while_the_database_is_slow(rig, verb):
    await (rig.hourglass() if verb == "card" else rig.begin())
    message, alarms = rig.table.the(verb), len(rig.clock._alarms)
    async with rig.database._lock:
        interaction = await rig.discord.click(rig.members[0], message, message.button(verb))
        await until(lambda: len(rig.clock._alarms) > alarms)
        rig.time += 2
        rig.clock.ring_due()
        await until(lambda: interaction.kind)
        rig.time += 2
    answer = await rig.outcome(interaction)
    assert answer.files == ["card.png"] if verb == "card" else answer.buttons("field")
    await rig.wait(100)
    assert not rig.cards_in_sight()


@pytest.mark.parametrize("how", ["full", "locked"])
async def test_cards_go_if_the_disk_fails_while_dealing_and_are_dealt_again(rig, how):
    await rig.lobby(variant="easy")
    rig.discord.fail("open_dm", 503, times=inf, holding=str(rig.members[1].id))
    await rig.press(rig.members[0], "begin")
    assert len(rig.cards_in_sight()) == 1
    mend = await break_storage(rig, how)
    await rig.wait(101)
    assert not rig.cards_in_sight()
    rig.discord.faults.clear()
    await mend()
    await rig.wait(20)
    await assert_a_whole_hourglass(rig, cards=2)
    await rig.play()
    assert_tidy_result(rig)


async def test_a_lobby_is_not_closed_for_an_outage(rig):
    await rig.lobby()
    mend = await gateway_down(rig)
    await rig.wait(1200)
    await mend()
    assert await rig.press(rig.members[0], "begin") is None
