"""Nobody pays for a card that they never saw (H15, H16)."""

import asyncio
from dataclasses import replace
from math import inf

import pytest

from harness.loopback_scene import break_storage, until
from harness.night import SceneNight
from harness.solo import DAY, Pupil
from tests.storage.test_erasure import execute

HOURGLASS = 100


async def assert_the_try_is_unused(ala, scene):
    scene.discord.faults.clear()
    await scene.wait(25)
    assert (await ala.play_daily()).buttons("share")


@pytest.mark.parametrize("then", ["stop", "leave", "forget", "an hour", "two days"])
@pytest.mark.parametrize("on_a_server", [False, True])
async def test_a_daily_deal_that_never_arrived_uses_no_try(ala, scene, on_a_server, then):
    scene.discord.fail("send|edit", 503, times=inf)
    answer = await ala.slash("daily", scene.room if on_a_server else None)
    assert "not taking my DM" in answer.text and "in your DMs" not in answer.text
    if then == "leave":
        assert "have left" in (await ala.slash("leave")).text
    elif then in ("stop", "forget"):
        assert "today's try" not in (await ala.confirm(then, then))[1]
    elif then == "an hour":
        await scene.wait(3700)
    else:
        await scene.restart(down_for=2 * DAY)
    assert await scene.database.read("SELECT day FROM daily_marks UNION SELECT day FROM daily_tries") == []
    await assert_the_try_is_unused(ala, scene)


@pytest.mark.parametrize("trouble", ["outage", "downtime"])
async def test_a_card_that_is_late_waits_for_a_button_too(ala, scene, trouble):
    scene.discord.fail("edit", 503, times=inf)
    await ala.slash("daily")
    await (scene.wait(600) if trouble == "outage" else scene.switch_off(crash=True))
    scene.discord.faults.clear()
    if trouble == "downtime":
        scene.time += 600
        await scene.switch_on()
    await scene.wait(600)
    (invitation,) = ala.table.messages
    assert invitation.rings and invitation.buttons("daily")
    await assert_the_try_is_unused(ala, scene)


async def test_a_card_that_was_shown_uses_the_try_even_before_ready(ala):
    await ala.slash("daily")
    await ala.confirm("stop", "stop")
    assert "used today's try" in (await ala.slash("daily")).text


async def test_the_hourglass_of_a_deal_asked_for_on_a_server_starts_in_the_dm(ala, scene):
    for _ in range(2):
        assert "waiting in your DMs" in (await ala.slash("daily", scene.room, coordinates=True)).text
    await scene.restart(down_for=3 * 3600, crash=True)
    await scene.wait(3600)
    (invitation,) = ala.table.messages
    assert "100 seconds" in invitation.content and not scene.cards_in_sight()
    assert "Show my card" in (await ala.slash("table")).text
    await scene.at_once(*[(ala.person, invitation, invitation.button("daily"))] * 2)
    await scene.wait(99)
    (card,) = ala.table.messages
    assert card.files == ["card.png"] and "A1 " in card.text
    await ala.press("ready")
    await ala.play()
    assert f"<#{scene.room.id}>" in (await ala.press("share")).text


async def test_an_invitation_taken_up_after_midnight_gives_the_new_days_deal(ala, bartek, scene):
    await ala.slash("daily", scene.room)
    await scene.wait(DAY - scene.time % DAY + 5)
    await ala.press("daily")
    await bartek.slash("daily")
    assert ala.state.game.pool == bartek.state.game.pool and "Jan 16, 2027" in ala.last.text


@pytest.mark.parametrize("how", ["ignored", "stop", "forget", "another game"])
async def test_an_invitation_that_is_not_taken_up_goes_and_leaves_nothing(ala, scene, how):
    ala.person = replace(ala.person, locale="pl")
    await ala.slash("daily", scene.room)
    assert "rozdanie dnia" in ala.last.content
    if how == "ignored":
        await scene.wait(DAY + 1)
    elif how == "another game":
        await ala.slash("start")
    else:
        await ala.confirm(how, how)
    assert len(ala.table.messages) == (how == "another game") and not ala.table.having("daily")
    assert len(await scene.database.read("SELECT id FROM games")) == (how == "another game")


@pytest.mark.parametrize("on_a_server", [False, True])
async def test_the_lessons_card_waits_for_ready(ala, scene, on_a_server):
    await ala.slash("learn", scene.room if on_a_server else None)
    await scene.wait(3600)
    await scene.restart(down_for=3600, crash=True)
    (card,) = ala.table.messages
    assert card.files == ["card.png"] and "vanish <t:" not in card.text
    await ala.press("ready")
    assert "4 points" in (await ala.play(Pupil().next_click)).text
    await ala.press("rematch")
    await scene.wait(61)
    assert not scene.cards_in_sight()


async def test_a_lesson_that_nobody_comes_to_closes_after_a_day(ala, scene):
    await ala.slash("learn", scene.room)
    await scene.wait(DAY + 1)
    assert not ala.state and not scene.cards_in_sight()


@pytest.mark.parametrize("trouble", ["crash", "full disk", "lost answers", "leaving"])
async def test_a_card_that_arrives_in_the_middle_of_trouble_gives_no_second_try(ala, scene, trouble):
    gate = asyncio.Event()
    scene.discord.fail("edit", after=True, gate=gate, reset=trouble == "lost answers")
    await scene.discord.slash(ala.person, ala.dm, "daily")
    await until(scene.cards_in_sight)
    game = ala.state.id
    if trouble == "crash":
        await scene.restart(down_for=600, crash=True)
    elif trouble == "full disk":
        mend = await break_storage(scene, "full")
        gate.set()
        await scene.wait(125)
        await mend()
    elif trouble == "lost answers":
        scene.discord.fail("edit", reset=True, times=10)
    else:
        asked = await (await scene.discord.slash(ala.person, ala.dm, "leave")).answered
        assert "uses up your try" in asked.private[0].text
    gate.set()
    await scene.wait(60)
    assert ala.state.id == game and not ala.table.having("daily")
    await ala.confirm("stop", "stop")
    assert "used today's try" in (await ala.slash("daily")).text


async def recorded(scene):
    """The names of those who have a result, and of those who have a rating."""
    names = {member.id: member.name for member in scene.members}
    tables = [await scene.database.read(f"SELECT user_id FROM {table}") for table in ("results", "ratings")]
    return [sorted(names[user_id] for (user_id,) in rows) for rows in tables]


async def deal_with_a_closed_dm(scene, players=2, **options):
    """The second player's DMs are closed. Returns the names of all who play."""
    scene.world.dm(scene.members[1].id).closed = True
    await scene.hourglass(players, variant="easy", **options)
    return [member.name for member in scene.members[:players]]


@pytest.mark.parametrize("players", [2, 3])
async def test_a_game_is_not_recorded_for_someone_who_never_fetched_their_card(scene, players):
    first, _, *others = await deal_with_a_closed_dm(scene, players)
    await scene.wait(HOURGLASS + 1)
    await scene.restart(crash=True)
    await scene.play()
    assert await recorded(scene) == [[first, *others], [first, *others] if others else []]
    assert scene.table.the("rematch").text.count("never saw their card") == 1
    assert f"<@{scene.members[1].id}> never saw their card" in scene.table.the("rematch").text
    assert ("nobody's rating" in scene.table.the("rematch").text) == (not others)


async def test_a_game_with_a_blind_player_is_still_stopped_only_by_all(scene):
    await deal_with_a_closed_dm(scene)
    await scene.wait(HOURGLASS + 1)
    await scene.until_it_counts()
    host = scene.members[0]
    assert "rating" not in (await scene.slash(host, "leave")).text
    await scene.press(host, "stop", on=await scene.slash(host, "stop"))
    assert not scene.state.over


async def run_out(scene):
    while scene.table.having("card"):
        await scene.wait(10)


@pytest.mark.parametrize("trouble", ["lost answer", "crash", "refused", "outage"])
async def test_a_look_counts_if_the_card_came_even_when_its_answer_did_not(scene, trouble):
    both, gate = await deal_with_a_closed_dm(scene), asyncio.Event()
    fault = {
        "lost answer": {"reset": True, "after": True},
        "crash": {"gate": gate, "after": True},
        "refused": {"status": 404, "code": 10062},
        "outage": {"status": 503, "times": inf},
    }
    struck, hourglass = scene.discord.fail("callback", **fault[trouble]), scene.table.the("card")
    await scene.discord.click(scene.members[1], hourglass, hourglass.button("card"))
    await until(lambda: struck.hits)
    await (scene.restart(crash=True) if trouble == "crash" else scene.settle())
    gate.set()
    scene.discord.faults.clear()
    came = any(card.private for card in scene.cards_in_sight())
    assert came == (trouble in ("lost answer", "crash"))
    await scene.restart()
    await run_out(scene)
    await scene.play()
    assert await recorded(scene) == ([both, both] if came else [both[:1], []])


@pytest.mark.parametrize("then", ["nothing", "a restart", "a long restart", "a full disk", "a failed look"])
async def test_one_look_at_the_card_makes_the_game_count(scene, then):
    both = await deal_with_a_closed_dm(scene)
    await scene.press(scene.members[1], "card")
    if "restart" in then:
        await scene.restart(down_for=200 * ("long" in then), crash=True)
    elif then == "a full disk":
        mend = await break_storage(scene, "full")
        await scene.wait(HOURGLASS + 10)
        await mend()
    elif then == "a failed look":
        scene.discord.fail("callback", 404, 10062)
        hourglass = scene.table.the("card")
        await scene.discord.click(scene.members[1], hourglass, hourglass.button("card"))
        await scene.until_called("callback", 404)
        await scene.restart()
    await run_out(scene)
    await scene.play()
    assert await recorded(scene) == [both, both] and "never saw" not in scene.table.the("rematch").text


async def test_ready_shows_that_the_card_was_seen_even_if_the_list_of_messages_is_lost(scene):
    both = await deal_with_a_closed_dm(scene)
    await scene.press(scene.members[1], "ready", on=await scene.press(scene.members[1], "card"))
    await scene.switch_off()
    execute(scene.settings.database, "UPDATE ledgers SET ledger = NULL")
    scene.room.messages.clear()
    await scene.switch_on()
    await run_out(scene)
    await scene.play()
    assert await recorded(scene) == [both, both]


async def test_a_helped_player_sees_their_card_in_play_so_the_game_counts(scene):
    bartek = scene.members[1]
    scene.world.dm(bartek.id).closed = True
    await scene.lobby(variant="easy")
    await scene.press(bartek, "helper")
    await scene.press(scene.members[0], "begin")
    await scene.wait(HOURGLASS + 1)
    await scene.play()
    assert bartek.name in (await recorded(scene))[0] and "never saw" not in scene.table.the("rematch").text


@pytest.mark.parametrize("counts", [False, True])
async def test_leaving_costs_nothing_for_someone_who_never_saw_their_card(scene, counts):
    first, _, third = await deal_with_a_closed_dm(scene, 3)
    await scene.wait(HOURGLASS + 1)
    if counts:
        await scene.until_it_counts()
        assert "stay as they are" in (await scene.slash(scene.members[1], "leave")).text
    await scene.leave(scene.members[1])
    await scene.play()
    assert await recorded(scene) == [[first, third], [first, third]]
    assert "never saw" not in scene.table.the("rematch").text


async def test_nor_does_a_night_rate_someone_who_did_not_come_when_called(scene):
    night = SceneNight(scene, 3)
    *others, absent = night.people
    scene.world.dm(absent.id).closed = True
    await night.begin(rounds=1)
    await scene.wait(HOURGLASS + 1)
    await night.play(night.threads()[0])
    assert len(night.points(night.trophies[0])) == 3
    assert await scene.database.read("SELECT user_id FROM ratings ORDER BY 1") == [(p.id,) for p in others]
