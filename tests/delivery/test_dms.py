"""DMs are opened one by one, and when Discord refuses them everyone is told the truth."""

import asyncio
import logging
from math import inf

import pytest

from bot.table.phases import Phase
from harness.loopback_scene import assert_tidy_result, public, until
from harness.night import SceneNight

TOO_FAST = {
    "on opening": ("open_dm", 400, 40003, {}),
    "on sending": ("send", 400, 40003, {"holding": "Here comes"}),
    "as a 429": ("open_dm", 429, 40003, {"retry_after": 2}),
    "as a long rate limit": ("open_dm", 429, 0, {"retry_after": 600}),
}


def refuse_dms(scene, how):
    *fault, more = TOO_FAST[how]
    return scene.discord.fail(*fault, times=inf, **more)


async def test_a_full_night_opens_its_dms_as_people_join_and_none_at_begin(scene):
    night = SceneNight(scene, 24)
    scene.world.dm_limits.quarantine_after = 5
    await night.lobby(1)
    for joined, person in enumerate(night.people[1:], start=2):
        await scene.wait(2)
        await night.press(person, "join")
        assert scene.calls().count("open_dm") == joined
    await scene.restart()
    await night.press(night.host, "begin")
    assert len(night.cards()) == scene.calls().count("open_dm") == 24


async def test_those_who_join_at_once_are_opened_one_after_another(scene, monkeypatch):
    monkeypatch.setattr("bot.delivery.dms.LONGEST_TURN_SECONDS", 3600)
    night, gate = SceneNight(scene, 6), asyncio.Event()
    await night.lobby(1)
    held = scene.discord.fail("open_dm", gate=gate, times=inf)
    for joining in [await night.click(person, "join") for person in night.people[1:]]:
        await joining.answered
    await until(lambda: held.hits and all(str(each.id) in night.standings.text for each in night.people))
    assert held.hits == 1
    gate.set()
    await scene.settle()
    assert held.hits == 5


async def test_a_dm_that_hangs_holds_up_nobody_elses(scene, monkeypatch):
    monkeypatch.setattr("bot.delivery.dms.LONGEST_TURN_SECONDS", 0)
    monkeypatch.setattr("bot.delivery.wire.WIRE_SECONDS", 3600)
    ala, bartek = scene.members[:2]
    scene.discord.fail("open_dm", gate=asyncio.Event(), holding=str(ala.id))
    await (await scene.discord.slash(ala, scene.room, "start")).answered
    await scene.discord.click(bartek, scene.table.the("join"), scene.table.the("join").button("join"))
    await until(lambda: scene.world.dms)
    assert list(scene.world.dms) == [bartek.id]


@pytest.mark.parametrize("stopped", [False, True])
async def test_someone_who_is_forgotten_while_their_dm_opens_is_not_stored(scene, stopped):
    ala, bartek = scene.members[:2]
    await scene.lobby(1)
    question, gate = await scene.slash(bartek, "forget"), asyncio.Event()
    stop, held = await scene.slash(ala, "stop"), scene.discord.fail("open_dm", gate=gate)
    await scene.discord.click(bartek, scene.table.the("join"), scene.table.the("join").button("join"))
    await until(lambda: held.hits)
    if stopped:
        await scene.discord.click(ala, stop, stop.button("stop"))
        await until(lambda: not list(scene.bot.app.tables))
    await scene.discord.click(bartek, question, question.button("forget"))
    await until(lambda: "nothing stored" in question.text)
    gate.set()
    await scene.settle()
    assert await scene.database.read("SELECT user_id FROM dm_channels") == [(ala.id,)]


@pytest.mark.parametrize("how", TOO_FAST)
async def test_after_ten_seconds_a_dm_that_is_too_fast_is_a_closed_one(scene, how):
    ala, bartek = scene.members[:2]
    await scene.lobby(1, variant="easy")
    refused, texts = refuse_dms(scene, how), []
    scene.discord.fail("send", holding=str(scene.world.dm(ala.id).id))
    scene.discord.faults.reverse()  # hers gets through
    scene.world.on_write = lambda message: texts.append(message.text)
    await scene.press(bartek, "join")
    await scene.press(ala, "begin")
    await scene.wait(10)
    assert f"could not DM <@{bartek.id}>: press **Show my card**" in scene.table.the("card").text
    assert (await scene.press(bartek, "card")).files == ["card.png"]
    await scene.wait(100)
    assert not scene.cards_in_sight() and scene.state.phase is Phase.PLAYING
    assert refused.hits <= 6 and not any("in your DMs" in text for text in texts)


async def test_the_table_says_that_cards_are_in_dms_only_once_they_are(scene):
    await scene.lobby(variant="easy")
    scene.discord.fail("send", 503, times=inf, holding="Here comes")
    await scene.press(scene.members[0], "begin")
    await scene.wait(60)
    assert "in your DMs" not in scene.table.the("card").text
    scene.discord.faults.clear()
    await scene.wait(20)
    assert "in your DMs" in scene.table.the("card").text and len(scene.cards_in_sight()) == 2
    await scene.wait(100)
    await scene.play()
    assert_tidy_result(scene)


async def test_nor_does_it_say_so_to_those_who_had_to_fetch_them(scene):
    await scene.lobby()
    scene.discord.fail("send", 503, times=inf, holding="Here comes")
    await scene.press(scene.members[0], "begin")
    for member in scene.members[:2]:
        await scene.press(member, "card")
    assert scene.state.phase is Phase.HOURGLASS and "in your DMs" not in scene.table.the("card").text


@pytest.mark.parametrize("known", [False, True])
async def test_a_quarantine_is_an_error_for_the_host_once_and_a_night_goes_on(scene, caplog, known):
    night = SceneNight(scene, 5)
    scene.world.dm_limits.quarantined = not known
    await night.lobby()
    scene.world.dm_limits.quarantined = True
    await night.press(night.host, "begin")
    (error,) = [record.getMessage() for record in caplog.records if record.levelno >= logging.ERROR]
    assert "20026" in error and "Appeal" in error
    called = [
        user for thread in night.threads() for message in public(thread).messages for user in message.pings
    ]
    assert sorted(called) == sorted(night.by_id)
    await night.cut_round()
    assert len(night.points()) == 5


@pytest.mark.parametrize("command", ["daily", "learn"])
@pytest.mark.parametrize("how", ["quarantined", "quarantined later", *TOO_FAST])
async def test_a_game_in_a_dm_does_not_blame_privacy_settings_for_the_bots_trouble(ala, scene, command, how):
    if how == "quarantined later":
        await ala.slash("learn")
        await ala.confirm("stop", "stop")
    if how in TOO_FAST:
        refuse_dms(scene, how).holding = ""
    else:
        scene.world.dm_limits.quarantined = True
    answer = await ala.slash(command, scene.room)
    assert ("limiting how many" if how in TOO_FAST else "must appeal") in answer.text
    assert "Privacy Settings" not in answer.text and not ala.state
    assert await scene.database.read("SELECT * FROM daily_marks") == []


async def test_a_full_night_that_is_told_it_is_too_fast_slows_down(scene):
    night, refused = SceneNight(scene, 24), refuse_dms(scene, "on opening")
    await night.begin()
    await scene.wait(12)
    assert refused.hits <= 10
    assert all("could not DM" in public(thread).the("card").text for thread in night.threads())


async def test_a_closed_dm_is_not_put_down_to_someone_elses_refusal(ala, bartek, scene):
    ala.dm.closed, gate = True, asyncio.Event()
    held = scene.discord.fail("send", gate=gate, holding=str(ala.dm.id))
    scene.discord.fail("open_dm", 400, 40003, holding=str(bartek.id))
    hers = await scene.discord.slash(ala.person, scene.room, "daily")
    await until(lambda: held.hits)
    await (await scene.discord.slash(bartek.person, scene.room, "daily")).answered
    gate.set()
    assert "Privacy Settings" in (await scene.outcome(hers)).text


@pytest.mark.parametrize("line", ["Here comes", "your turn"])
async def test_a_line_whose_answer_was_lost_goes_even_if_the_dm_then_closes(scene, line):
    await scene.lobby(variant="easy")
    dms = [scene.world.dm(member.id) for member in scene.members[:2]]
    lost = scene.discord.fail("send", 503, after=True, holding=line)

    def lines():
        return [message for dm in dms for message in dm.messages.values() if line in message.content]

    def close_dm(message):
        if line in message.content and not any(dm.closed for dm in dms):
            scene.world.rooms[message.channel_id].closed = True

    scene.world.on_write = close_dm
    await scene.press(scene.members[0], "begin")
    await scene.wait(10 if line == "Here comes" else 140)
    assert lost.hits and "send" in scene.calls(403) and not lines()
    assert sum(len(dm.messages) for dm in dms) == 1  # the other player's


async def test_so_does_the_invitation_to_a_daily_deal(scene):
    dm = scene.world.dm(scene.members[0].id)
    lost = scene.discord.fail("send", 503, after=True, then=lambda: setattr(dm, "closed", True))
    await scene.slash(scene.members[0], "daily")
    await scene.wait(10)
    assert lost.hits and "send" in scene.calls(403) and not dm.messages


async def test_the_search_for_a_line_that_never_came_deletes_no_board(scene):
    await scene.begin(variant="easy")
    dm, scene.room = scene.world.dm(scene.members[1].id), scene.world.new_room()
    boards = list(dm.messages)
    await scene.lobby(variant="easy")
    scene.discord.fail("send", 503, holding=str(dm.id), then=lambda: setattr(dm, "closed", True))
    await scene.press(scene.members[0], "begin")
    await scene.wait(8)
    assert "history" in scene.calls() and list(dm.messages) == boards != []
