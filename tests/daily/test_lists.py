"""The result, the day's list and the month (H16, H18)."""

import re
from dataclasses import replace

import pytest

from bot.daily.ranking import DayPoints, points_of_day, rank_day, rank_month
from bot.table.solo_score import SoloScore
from harness.habit import Post, posts_in
from harness.loopback_scene import break_storage
from harness.solo import DAY, Solo


def names(message):
    return [int(each) for each in re.findall(r"\\\. <@(\d+)>", message.text)]


async def board(solo, name, room=None):
    return await solo.slash("leaderboard", room or solo.scene.room, board=name)


async def month_points(solo):
    lines = re.findall(r"<@(\d+)>\W+(\d+) point", (await board(solo, "month")).text)
    return {int(user_id): int(points) for user_id, points in lines}


@pytest.mark.parametrize(
    ("turns", "points"),
    [
        ([20], [1]),
        ([20, 21], [10, 1]),
        ([20, 20], [6, 6]),
        ([20, 21, 22], [10, 6, 1]),
        ([20, 20, 21, 22], [9, 9, 4, 1]),
        ([20, 21, 22, 23, 24], [10, 8, 6, 3, 1]),
    ],
)
def test_h18_a_day_gives_one_point_and_up_to_nine_more(turns, points):
    ranks = rank_day({user_id: SoloScore(9, 0, each) for user_id, each in enumerate(turns)})
    assert [day.points for day in points_of_day(ranks)] == points


def test_h18_the_best_twenty_days_count_and_days_won_break_a_tie():
    every_day, twenty_days = [DayPoints(1, 5, False)] * 31, [DayPoints(2, 5, False)] * 20
    winner = [DayPoints(3, 10, True)] * 10
    ranks = rank_month([DayPoints(1, 1, False), *every_day, *twenty_days, *winner])
    assert [(rank.place, rank.user_id, rank.points) for rank in ranks] == [
        (1, 3, 100),
        (2, 1, 100),
        (2, 2, 100),
    ]


async def test_h16_fields_rank_first_then_turns_then_multis(scene, ala):
    scores = [(8, 12, 0), (9, 40, 0), (9, 20, 3), (9, 20, 2), (9, 20, 2)]
    people = [Solo(scene, member) for member in scene.members]
    results = [await solo.score(*score) for solo, score in zip(people, scores, strict=True)]
    assert [re.search(r"Place \*\*(\d)\*\* of (\d)", each.text).groups() for each in results] == [
        ("1", str(count)) for count in range(1, 6)
    ]
    today = await board(ala, "today")
    assert names(today) == [people[number].id for number in (3, 4, 2, 1, 0)]
    assert re.findall(r"(\d)\\\.", today.text) == list("11345") and "Your place: **5** of 5" in today.text
    assert "Place **5** of 5" in (await ala.slash("daily", scene.room)).text


async def test_the_result_has_it_all_above_its_picture(scene, ala, bartek):
    await bartek.score(9, 20)
    result = await ala.score(8, 23, 1)
    top = result.components[0]["content"]
    for fact in (
        "8/9 right",
        "23 turns",
        "Place **2** of 2 on the server",
        "Streak: 1 day",
        "Next deal: <t:",
    ):
        assert fact in top
    await scene.restart(crash=True)
    assert ala.last is result and result.components[0]["content"] == top


async def test_people_are_told_beforehand_what_counts_and_who_will_see_it(scene, ala, bartek):
    answer = await ala.slash("daily", scene.room)
    for message in (answer, ala.last):
        assert f"<#{scene.room.id}>, so your name and score go on that server's lists" in message.text
    assert not ala.state.game
    await ala.press("daily")
    assert "fewest turns" in answer.text and "fewest turns" in ala.last.text
    assert "no server's lists" in (await bartek.slash("daily")).text


async def test_the_way_to_stay_off_the_lists_works_as_the_invitation_says(scene, ala):
    await ala.slash("daily", scene.room)
    assert "`/pstro stop` here, and then `/pstro daily`" in ala.last.text
    if (answer := await ala.slash("stop")).buttons("stop"):
        await ala.press("stop", on=answer)
    await ala.begin("daily")
    assert "among all players" in (await ala.finish(9, 20)).text
    assert not names(await board(ala, "today"))


async def test_only_playing_from_a_server_puts_anyone_on_its_lists(scene, ala, bartek, celina, turned_on):
    other = scene.world.new_room(guild_id=scene.discord.new_guild())
    await scene.discord.set_guild_available(other.guild_id, True)
    await ala.score(7, 30, room=scene.world.new_room(type=11))
    await bartek.score(9, 20, room=other)
    assert "Place **2** of 3 among all" in (await celina.score(8, 20, room=celina.dm)).text
    for outsider in (bartek, celina):
        again = await outsider.slash("daily", scene.room)
        assert "not on its lists" in again.text
        assert "Shared in" in (await outsider.press("share", on=again)).text
        assert "You are not on this list" in (await board(outsider, "today")).text
    assert names(await board(ala, "today")) == names(await board(ala, "month")) == [ala.id]
    assert names(await board(ala, "month", other)) == [bartek.id]
    await scene.wait(DAY)
    assert re.findall(r"<@(\d+)>", posts_in(scene.room)[0].text) == [str(ala.id)] * 2


async def test_play_on_a_share_gives_anyone_their_own_try(scene, ala, bartek):
    await ala.score(9, 20)
    await ala.press("share")
    (share,) = scene.table.messages
    assert "waiting in your DMs" in (await bartek.press("daily", on=share)).text
    await bartek.press("daily")
    await bartek.press("ready")
    assert "Place **2** of 2 on the server" in (await bartek.finish(8, 20)).text
    assert share.writes == 1 and (await ala.press("daily", on=share)).buttons("share")


async def test_a_slip_onto_play_in_ones_own_turn_adds_no_message(scene, turned_on):
    await scene.wait(DAY)
    (post,) = posts_in(scene.room)
    await scene.begin()
    assert await scene.press(scene.mover, "daily", on=post) is None


async def test_a_try_counts_until_nine_the_next_morning(scene, ala, bartek, turned_on):
    await scene.wait_until("2027-01-15 23:00")
    for solo in (ala, bartek):
        await solo.begin("daily", scene.room)
    await scene.wait_until("2027-01-16 08:59:59")
    in_time = await ala.finish(7, 30)
    assert "Place **1** of 1" in in_time.text and "next deal is already here" in in_time.text
    await scene.wait(1)
    late = await bartek.finish(9, 20)
    assert "too late" in late.text and "Streak: 1 day" in late.text
    await scene.wait(60)
    assert Post.read(posts_in(scene.room)[0].text).played == 1 and await month_points(ala) == {ala.id: 1}


async def test_the_month_has_today_as_it_stands_and_starts_afresh(scene, ala, bartek):
    await scene.wait_until("2027-01-30 12:00")
    for turns in (20, 22):
        await ala.score(9, turns)
        await bartek.score(9, 21)
        assert await month_points(ala) == {ala.id: 10 + (turns > 20), bartek.id: 1 + 10 * (turns > 20)}
        await scene.wait(DAY)
    month = await board(ala, "month")
    assert "February so far" in month.text and not names(month)
    assert re.search(f"January's champions: <@{ala.id}>.*<@{bartek.id}>", month.text)


async def test_before_nine_on_the_first_the_month_says_when_its_champion_comes(scene, ala):
    await ala.score(9, 20)
    await scene.wait_until("2027-02-01 08:59")
    assert f"January's champion is named at <t:{scene.time + 60:.0f}:t>" in (await board(ala, "month")).text


async def test_the_lists_can_be_read_while_nothing_can_be_saved(scene, ala):
    await ala.score(9, 20)
    await scene.wait_until("2027-01-16 09:01")
    mend = await break_storage(scene, "locked")
    assert await month_points(ala) == {ala.id: 1}
    assert "place 1 of 1" in (await ala.slash("stats", scene.room)).text
    await mend()


async def test_a_champion_who_is_forgotten_first_thing_leaves_the_title_to_nobody(scene, ala, bartek):
    await ala.score(9, 20)
    await bartek.score(8, 20)
    await scene.wait_until("2027-02-01 09:01")
    await ala.confirm("forget", "forget")
    assert "champion" not in (await board(bartek, "month")).text
    for clock_moves in (-7200, 7200):  # nor does a start with a slow clock close the month again
        await scene.restart(down_for=clock_moves)
    assert "champion" not in (await board(bartek, "month")).text


async def test_stats_show_the_months_won_with_no_post_and_no_other_game(scene, ala, bartek):
    for day in ("2027-01-31", "2027-02-28", "2027-06-01"):
        await scene.wait_until(f"{day} 12:00")
        await ala.score(9, 20)
        await bartek.score(8, 20)
    won = "**2 months won:** February 2027, January 2027"
    assert won in (await bartek.slash("stats", scene.room, player=ala.person)).text
    assert won in (await ala.slash("stats")).text
    elsewhere = scene.world.new_room(guild_id=scene.discord.new_guild())
    assert "won" not in (await ala.slash("stats", elsewhere)).text
    his = (await bartek.slash("stats", scene.room)).text
    assert "won" not in his and "this month:** place 2 of 2, with 1 point" in his
    assert await scene.database.read("SELECT * FROM daily_points") == []  # only last month's are kept


async def test_forget_takes_a_person_off_every_list_and_gives_nobody_their_title(
    scene, ala, bartek, turned_on
):
    for day in ("2027-01-31", "2027-02-01", "2027-02-02"):
        await scene.wait_until(f"{day} 12:00")
        await ala.score(9, 20)
        await bartek.score(8, 20)
    await bartek.slash("daily", scene.room)
    await ala.confirm("forget", "forget")
    shown = [await board(bartek, name) for name in ("today", "month")]
    assert "Your place: **1** of 1" in shown[0].text and "champion" not in shown[1].text
    assert "won" not in (await bartek.slash("stats", scene.room)).text
    await scene.wait(DAY)
    assert not any(str(ala.id) in each.text for each in (*shown, posts_in(scene.room)[-1]))
    for file in scene.settings.database.parent.glob("pstro.db*"):
        assert ala.id.to_bytes(8) not in file.read_bytes() and b"%d" % ala.id not in file.read_bytes()


async def test_forgetting_a_loser_leaves_the_winner_their_points(scene, ala, bartek):
    await ala.score(9, 20)
    await bartek.score(8, 20)
    await scene.wait_until("2027-01-16 09:01")
    await bartek.confirm("forget", "forget")
    assert await month_points(ala) == {ala.id: 10}


async def test_each_board_pages_keeps_ones_own_place_and_leads_to_the_others(scene, ala):
    people = [Solo(scene, scene.world.new_person(str(number))) for number in range(11)]
    for turns, solo in enumerate([*people, ala], start=20):
        await solo.score(9, turns)
    shown = await ala.slash("leaderboard", scene.room)
    assert "Nobody is ranked" in shown.text
    for name in ("today", "month"):
        await scene.send_click(ala.person, shown, f"pstro:0:ranking:{name}:0")
        assert len(names(shown)) == 10 and "Your place: **12** of 12" in shown.text
        await ala.press("ranking", 1, on=shown)
        assert names(shown) == [people[-1].id, ala.id] and not shown.buttons("daily")
    assert (await scene.slash(scene.members[1], "leaderboard", board="today")).buttons("daily")
    assert "only in a server" in (await ala.slash("leaderboard", board="month")).text


async def test_a_server_with_the_commands_alone_keeps_its_lists_while_it_plays(scene, ala):
    scene.discord.in_guild = False
    await scene.restart()
    for _ in range(2):
        await ala.score(9, 20)
        await scene.wait(20 * DAY)
    assert "January 2027" in (await ala.slash("stats", scene.room)).text


async def test_the_lists_speak_polish(scene, ala):
    ala.person = replace(ala.person, locale="pl")
    assert "Na razie miejsce **1** z 1 na serwerze" in (await ala.score(9, 20)).text
    assert "Styczeń do tej pory" in (await board(ala, "month")).text
