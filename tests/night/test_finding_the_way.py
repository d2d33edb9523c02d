"""At a night, people are called to their table, and the standings are where they look for them."""

import asyncio
from math import inf

import pytest

from bot.table.phases import Phase
from harness.loopback.world import EVERYTHING, SEND, THREAD_CREATED
from harness.loopback_scene import public, until
from harness.night import SceneNight


def bottom(night):
    return [message for message in night.room.messages.values() if not message.private][-1]


def calls_in(night):
    return [message for thread in night.threads() for message in public(thread).messages if message.rings]


@pytest.mark.parametrize(("language", "button"), [("en", "Show my card"), ("pl", "Pokaż kartę")])
async def test_whoever_has_closed_dms_is_called_to_each_round_once(scene, language, button):
    night, pinged = SceneNight(scene, 5), []
    shut_out = night.people[3]
    scene.world.dm(shut_out.id).closed = True
    await night.lobby(language=language)
    scene.world.on_write = lambda message: pinged.extend(message.pings * (message.writes == 1))
    await night.press(night.host, "begin")
    (call,) = calls_in(night)
    hourglass, last = public(scene.world.rooms[call.channel_id]).messages
    assert last is call and f"**{button}**" in call.content and str(shut_out.id) in hourglass.text
    assert "in your DMs" not in night.standings.text + hourglass.text
    await scene.restart(crash=True)
    assert (await scene.press(shut_out, "card", on=hourglass)).files == ["card.png"]
    await scene.wait(101)
    assert pinged == [shut_out.id] and not calls_in(night)
    await night.press(night.host, "score", on=await night.press(night.host, "next"))
    await night.press(night.host, "next")
    assert pinged == [shut_out.id] * 2


async def test_the_hourglass_waits_for_the_call(scene):
    night = SceneNight(scene, 2)
    scene.world.dm(night.host.id).closed = True
    scene.discord.fail("send", 503, times=inf, holding="round begins")
    await night.begin()
    await scene.wait(150)
    table = scene.bot.app.tables.in_channel(night.threads()[0].id)
    assert table.state.phase is Phase.DEALING
    scene.discord.faults.clear()
    await scene.wait(20 + 75)
    assert len(calls_in(night)) == 1 and table.state.phase is Phase.HOURGLASS


async def test_a_call_that_is_refused_holds_up_no_game_and_a_leavers_goes(scene):
    night = SceneNight(scene, 4)
    refused, leaver = night.people[:2]
    for person in (refused, leaver):
        scene.world.dm(person.id).closed = True
    scene.discord.fail("send", 400, 200000, times=inf, holding=f"🔔 <@{refused.id}>")
    await night.begin()
    (thread,), (call,) = night.threads(), calls_in(night)
    await night.slash(leaver, "leave", thread)
    assert call.pings == [leaver.id] and not calls_in(night)
    await scene.wait(101)
    assert public(thread).having("flip")


async def test_the_standings_are_at_the_bottom_when_each_round_begins_and_ends(scene):
    night = SceneNight(scene, 9)
    await night.begin(rounds=2)
    for number in (1, 2):
        assert sum(message.type == THREAD_CREATED for message in scene.room.messages.values()) == 3 * number
        assert bottom(night) is night.standings and f"Round {number} of" in night.standings.text
        await scene.lobby(1)  # something else is posted meanwhile
        await scene.leave(scene.members[0])
        await night.cut_round()
        assert bottom(night) is (night.trophies[0] if number == 2 else night.standings)
        await scene.restart(crash=True)
        await scene.wait(60)


async def test_a_click_on_standings_that_have_just_moved_counts(scene):
    night = SceneNight(scene, 3)
    await night.lobby(2)
    lobby = night.standings
    await night.press(night.host, "begin")
    assert night.standings is not lobby and await night.press(night.people[2], "join", on=lobby) is None
    assert f"Joining next round: <@{night.people[2].id}>" in night.standings.text


@pytest.mark.parametrize("trouble", ["refused", "outage"])
async def test_standings_that_cannot_move_are_never_lost(scene, trouble):
    night = SceneNight(scene, 2)
    await night.lobby()
    lobby = night.standings
    if trouble == "refused":
        scene.room.permissions &= ~SEND
    else:
        scene.discord.fail("send", 503, times=inf, holding="🌙", after=True)
    await night.press(night.host, "begin")
    await scene.wait(30)
    assert lobby in scene.table.messages and "Round 1" in lobby.text
    scene.room.permissions = EVERYTHING
    scene.discord.faults.clear()
    await scene.wait(20)
    await night.cut_round()
    assert bottom(night) is night.standings and "After round 1" in night.standings.text


async def test_a_results_link_leads_to_the_standings_however_often_they_move(scene):
    night = SceneNight(scene, 2)
    await night.begin()
    await night.slash(night.host, "table")
    await night.cut_round()
    (link,) = public(night.threads()[0]).the("review").links
    for _ in range(2):
        assert scene.world.follow(link) is night.standings
        await scene.wait(16)
        await night.slash(night.host, "table")


async def test_a_limit_on_new_threads_is_waited_out_as_asked_and_said(scene):
    night = SceneNight(scene, 9)
    scene.discord.limits.on, scene.discord.limits.buckets = True, {"start_thread": (2, 300)}
    await night.begin()
    opens_at = int(scene.time + 300)
    assert len(night.cards()) == 6 and bottom(night) is night.standings
    assert "limiting how fast" in night.standings.text and f"<t:{opens_at}:t>" in night.standings.text
    await scene.wait(100)
    await night.press(night.host, "next")
    await scene.restart(crash=True)
    await scene.wait(195)
    assert scene.calls(429) == ["start_thread"] and len(night.threads()) == 2
    await scene.wait(6)
    assert len(night.threads()) == 3 and "⚠️" not in night.standings.text and bottom(night) is night.standings


async def test_a_wait_longer_than_a_round_does_not_end_the_night(scene):
    night = SceneNight(scene, 2)
    scene.discord.fail("start_thread", 429, retry_after=2000)
    await night.begin()
    await scene.wait(2001)
    assert len(night.cards()) == 2


async def test_a_wait_that_outlasts_its_round_is_named_in_the_next(scene):
    night = SceneNight(scene, 6)
    scene.discord.fail("start_thread", 429, retry_after=600, skip=1)
    await night.begin()
    opens_at = int(scene.time + 600)
    await night.cut_round()
    await scene.wait(70)
    assert "Round 2" in night.standings.text and f"<t:{opens_at}:t>" in night.standings.text
    await scene.wait(opens_at + 2 - scene.time)
    assert len(night.threads(2)) == 2 and "⚠️" not in night.standings.text


async def test_an_outage_of_threads_is_named_once_it_lasts(scene):
    night = SceneNight(scene, 2)
    scene.discord.fail("start_thread", 503, times=inf)
    await night.begin()
    assert "⚠️" not in night.standings.text
    await scene.wait(40)
    assert "failing to open threads" in night.standings.text
    assert "`/pstro stop` ends the night" in (await night.press(night.host, "next")).text


async def test_a_game_that_meets_the_limit_on_threads_opens_in_the_channel(scene):
    scene.discord.fail("start_thread", 429, retry_after=200)
    assert "limiting how fast" in (await scene.slash(scene.members[0], "start", thread=True)).text
    assert scene.table.having("join")


@pytest.mark.parametrize("trouble", [{"status": 503}, {"status": 429, "retry_after": 120}], ids=str)
async def test_someone_whose_dm_is_late_is_called_and_still_gets_it(scene, trouble):
    night = SceneNight(scene, 2)
    await night.lobby()
    scene.discord.fail("send", times=inf, holding=str(scene.world.dm(night.host.id).id), **trouble)
    await night.press(night.host, "begin")
    await scene.wait(20)
    assert [call.pings for call in calls_in(night)] == [[night.host.id]]
    scene.discord.faults.clear()
    await scene.wait(101 if "retry_after" in trouble else 20)
    assert len(night.cards()) == 2 and not calls_in(night)


async def test_standings_that_must_wait_to_move_are_kept_current_where_they_are(scene):
    night = SceneNight(scene, 2)
    await night.begin()
    slow = scene.discord.fail("send", 429, 20016, times=inf, holding=f"{scene.room.id}/", retry_after=600)
    await night.cut_round()
    assert "After round 1" in night.standings.text
    await scene.wait(60)
    assert "Round 2" in night.standings.text and slow.hits <= 4


async def test_a_night_that_is_stopped_as_its_standings_move_says_so(scene):
    night, gate = SceneNight(scene, 3), asyncio.Event()
    await night.lobby()
    question = await night.slash(night.host, "stop")
    held = scene.discord.fail("edit|token_edit", gate=gate, holding="🌙")
    await scene.discord.slash(night.people[2], scene.room, "leave")
    await until(lambda: held.hits)
    await night.click(night.host, "begin")
    await until(lambda: len(night.cards()) == 2)
    await night.click(night.host, "stop", on=question)
    await until(lambda: all(each.state.over for each in scene.bot.app.nights))
    gate.set()
    await scene.wait(30)
    assert "was stopped" in night.standings.text


async def test_the_standings_move_once_when_the_waiting_tables_open(scene):
    night, posted = SceneNight(scene, 24), []
    scene.discord.fail("start_thread", 429, retry_after=100, times=6)
    await night.begin()
    scene.world.on_write = lambda message: posted.append(message.writes == 1 and "🌙" in message.text)
    await scene.wait(105)
    assert (len(night.threads()), sum(posted)) == (6, 1)


async def test_a_wait_of_over_an_hour_promises_nothing(scene):
    night = SceneNight(scene, 2)
    scene.discord.fail("start_thread", 429, retry_after=3700)
    await night.begin()
    assert "too late for this round" in night.standings.text


async def test_the_library_never_sleeps_through_the_limit_on_threads(scene, monkeypatch):
    slept = []

    async def sleep(seconds):
        slept.append(seconds)

    monkeypatch.setattr("discord.http.asyncio.sleep", sleep)
    scene.discord.limits.on, scene.discord.limits.buckets = True, {"start_thread": (3, 300)}
    scene.discord.fail("start_thread", 400, 160006)
    for member in scene.members[:3]:
        await scene.slash(member, "start", thread=True)
    assert scene.calls().count("start_thread") == 3 and max(slept, default=0) < 10
