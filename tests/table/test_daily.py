"""The daily deal (H16)."""

import re
from dataclasses import replace

import pytest

from bot.game.pieces import COLOURS
from bot.table.daily import computers_score
from harness.reading import EMOJI, Player
from harness.solo import DAY, Solo


def spoils(message):
    return bool(message.files) or any(EMOJI[colour] in message.text for colour in COLOURS)


async def until_just_before_midnight(scene):
    await scene.wait(DAY - scene.time % DAY - 5)


async def test_everyone_gets_one_deal_and_the_same_dice_turn_by_turn(ala, bartek, scene):
    deals, dice, computer = [], [], []
    for seed, solo in enumerate((ala, bartek)):
        await solo.begin("daily")
        deals.append((solo.state.game.pool, solo.state.game.seats[0].card))
        dice.append({})

        def note_dice(solo=solo):
            dice[-1][solo.state.game.turn] = solo.state.game.dice

        result = await solo.play(Player(seed).next_click, note_dice)
        assert re.search(rf"<@{solo.id}> · \*\*\d points?\*\*.* \d+ turns", result.text)
        computer.append(re.search("Hard computer: .*", result.text)[0])
    assert deals[0] == deals[1] and list(map(len, deals[0])) == [26, 9]
    assert all(first == second for first, second in zip(*(each.items() for each in dice), strict=False))
    assert computer[0] == computer[1]
    await scene.wait(DAY)
    await ala.slash("daily")
    assert ala.state.game.pool != deals[0][0]


async def test_the_deal_follows_from_a_secret_that_is_made_once(scene):
    ala, bartek, celina = (Solo(scene, member) for member in scene.members[:3])
    await ala.slash("daily")
    await scene.restart()
    await bartek.slash("daily")
    await scene.database.write(("DELETE FROM daily_secret", ()))
    await celina.slash("daily")
    assert ala.state.game.pool == bartek.state.game.pool != celina.state.game.pool


def test_the_hard_computer_does_not_throw_a_field_away_to_finish():
    scores = [computers_score(str(seed)) for seed in range(40)]
    assert sum(score.right == 9 for score in scores) >= 34


async def test_a_server_gets_a_private_link_and_asking_again_resumes(ala, scene):
    answer = await ala.slash("daily", scene.room)
    assert f"/@me/{ala.dm.id}" in str(answer.components) and not scene.table.messages
    await ala.press("daily")
    await ala.press("ready")
    await ala.play(until=lambda: ala.state.game.turn > 2)
    before = ala.state.game
    await scene.restart(crash=True)
    assert "goes on" in (await ala.slash("daily", scene.room)).text
    assert ala.state.game == before and len(ala.table.messages) == 2


@pytest.mark.parametrize("command", ["daily", "learn"])
async def test_closed_dms_use_no_try(ala, scene, command):
    ala.dm.closed = True
    assert "Privacy Settings" in (await ala.slash(command, scene.room)).text
    assert not ala.state and not ala.dm.messages
    ala.dm.closed = False
    await ala.begin(command, scene.room)
    assert ala.table.having("flip")


async def test_a_crash_before_the_card_is_out_keeps_the_try(ala, scene, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("bot.delivery.reconciler.Reconciler.refresh", lambda _: None)
        await (await scene.discord.slash(ala.person, ala.dm, "daily")).answered
        await scene.switch_off(crash=True)
    assert not scene.cards_in_sight()
    await scene.switch_on()
    await ala.press("ready")
    assert (await ala.play()).buttons("share")


async def test_asking_after_the_end_shows_the_best_of_this_server_only(ala, bartek, scene):
    celina = Solo(scene, scene.members[2])
    elsewhere = scene.world.new_room()
    await ala.play_daily(scene.room)
    await bartek.play_daily(elsewhere, seed=1)
    await celina.play_daily(seed=2)
    answer = await ala.slash("daily", scene.room)
    best = re.findall(r"<@(\d+)> · (\d)/9", answer.text.partition("Today's best")[2])
    assert {int(user) for user, _ in best} == {ala.id, bartek.id}
    assert [right for _, right in best] == sorted((right for _, right in best), reverse=True)
    assert not spoils(answer) and not ala.state
    assert (await ala.press("review", on=answer)).files == ["review.png"]


async def test_share_posts_once_and_its_replay_opens_the_next_day(ala, bartek, scene):
    await ala.play_daily(scene.room)
    assert "Shared in" in (await ala.press("share")).text
    assert "Copy this" in (await ala.press("share")).text
    (post,) = scene.table.messages
    assert re.search("(\n[✅❌🌈🔲]{3}){3}", post.text) and not spoils(post) and not post.pings
    assert (await ala.press("replay", on=post)).files == ["replay.png"]
    assert "give the deal away" in (await bartek.press("replay", on=post)).text
    await until_just_before_midnight(scene)
    await bartek.begin("daily")
    await scene.wait(10)
    assert "give the deal away" in (await bartek.press("replay", on=post)).text
    await bartek.play()
    assert (await bartek.press("replay", on=post)).files == ["replay.png"]


@pytest.mark.parametrize("from_server", [False, True])
async def test_share_gives_text_where_it_cannot_post(ala, scene, from_server):
    await ala.play_daily(scene.room if from_server else None)
    scene.room.permissions = 0
    answer = await ala.press("share")
    assert "/9" in answer.text and "Copy this" in answer.text and not spoils(answer)


@pytest.mark.parametrize("way", ["leave", "stop", "forget", "unreadable"])
async def test_a_try_that_is_broken_off_is_used_and_shows_nothing(ala, scene, way):
    await ala.begin("daily")
    await ala.play(until=lambda: ala.state.game.turn > 3)
    if way == "unreadable":
        await scene.database.write(("UPDATE games SET snapshot = '{'", ()))
        await scene.restart()
    else:
        asked, answered = await ala.confirm(way, {"leave": "quit"}.get(way, way))
        assert "try" in asked + answered
    assert not any(map(spoils, ala.table.messages)) and not ala.table.having("flip")
    assert "used today's try" in (await ala.slash("daily")).text and not ala.state
    await scene.wait(DAY)
    assert "Streak: 1 day" in (await ala.play_daily()).text


async def test_the_mark_that_outlasts_forget_goes_with_its_day(ala, scene):
    await ala.play_daily()
    await ala.confirm("forget", "forget")
    assert len(await scene.database.read("SELECT * FROM daily_marks")) == 1
    await scene.wait(DAY)
    assert await scene.database.read("SELECT * FROM daily_marks") == []


async def test_a_try_counts_for_the_day_it_began_and_one_left_unfinished_is_a_missed_day(ala, scene):
    await until_just_before_midnight(scene)
    first_day = "Jan 15, 2027"
    await ala.begin("daily")
    await scene.wait(60)
    assert first_day in (await ala.slash("daily")).text
    assert first_day in (await ala.play()).text
    assert "Streak: 2 days" in (await ala.play_daily()).text
    await scene.wait(DAY)
    assert "Streak: 2 days" in (await ala.slash("stats")).text
    await ala.begin("daily")
    await scene.wait(DAY + 60)
    assert "waited a day" in ala.last.text
    await scene.wait(DAY)
    assert "Streak: 0 days · longest: 2" in (await ala.slash("stats")).text


async def test_it_speaks_polish(ala, scene):
    ala.person = replace(ala.person, locale="pl")
    assert "Seria: 1 dzień" in (await ala.play_daily(scene.room)).text
    await ala.press("share")
    assert "Rozdanie dnia" in scene.table.messages[0].text
    assert "Ruchy" in (await ala.press("replay")).text
