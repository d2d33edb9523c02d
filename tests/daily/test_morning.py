"""The morning post: its setting, what it says, and when it comes."""

from dataclasses import replace

import discord
import pytest

from harness.habit import Post, manager, posts_in
from harness.loopback.world import EVERYTHING, SEND, VIEW
from harness.solo import DAY


async def settings(scene, **options):
    return await scene.slash(manager(scene), "settings", **options)


async def test_it_is_off_by_default(scene, ala):
    await ala.score(9, 20)
    await scene.wait(2 * DAY)
    shown = await settings(scene)
    assert not scene.table.messages and "Morning post: **off**" in shown.text and not shown.buttons()


async def test_it_comes_once_soon_after_nine_and_tells_of_yesterday(scene, ala, bartek, turned_on):
    assert f"<#{scene.room.id}>** ← changed" in turned_on.text and "<t:1800090000:f>" in turned_on.text
    await bartek.score(8, 19)
    await ala.score(9, 25, 2)
    await scene.wait_until("2027-01-16 08:00")
    await bartek.score(9, 10)  # today's, so not yet in it
    await scene.wait_until("2027-01-16 09:00")
    assert not scene.table.messages
    await scene.wait(5)
    (post,) = scene.table.messages
    best = (1, ala.id, 9, 25, 0), (2, bartek.id, 8, 19, 0)
    assert Post.read(post.text) == Post(2, 1, best, ((ala.id, 10), (bartek.id, 1)), frozenset())
    assert post.button("daily") == "pstro:0:daily" and not post.rings and not post.pings
    await scene.wait_until("2027-01-17 08:59")
    assert scene.table.messages == [post] and post.writes == 1


async def test_multis_are_shown_only_where_they_break_a_tie(scene, ala, bartek, celina, turned_on):
    for solo, turns, multis in ((ala, 20, 2), (bartek, 20, 1), (celina, 21, 3)):
        await solo.score(9, turns, multis)
    await scene.wait(DAY)
    assert [rank[-1] for rank in Post.read(posts_in(scene.room)[0].text).best] == [1, 2, 0]


async def test_nine_is_the_hosts_nine_also_when_the_clocks_change(scene):
    await scene.use_zone("Europe/Warsaw")
    await scene.wait_until("2027-03-26 12:00")
    await settings(scene, daily_channel=scene.room)
    await scene.wait(2 * DAY)
    assert [post.created % DAY // 60 for post in posts_in(scene.room)] == [8 * 60, 7 * 60]


@pytest.mark.parametrize("way", ["button", "reset"])
async def test_it_can_be_turned_off_and_on_again_with_no_second_post(scene, turned_on, way):
    await scene.wait(DAY)
    if way == "button":
        assert "Manage Server" in (await scene.press(scene.members[0], "morning", on=turned_on)).text
        await scene.press(manager(scene), "morning", on=turned_on)
    answer = turned_on if way == "button" else await settings(scene, reset=True)
    assert "Morning post: **off** ← changed" in answer.text
    await scene.restart()
    await scene.wait(DAY)
    assert len(posts_in(scene.room)) == 1 and await scene.database.read("SELECT * FROM mornings") == []
    await settings(scene, daily_channel=scene.room)
    await scene.wait(DAY)
    await settings(scene, reset=True)
    await settings(scene, daily_channel=scene.room)
    await scene.wait(3600)
    assert len(posts_in(scene.room)) == 2


async def test_other_settings_leave_it_alone_and_another_channel_takes_it_over(scene, turned_on):
    other = scene.world.new_room(type=5)
    await settings(scene, variant="easy")
    await scene.wait(DAY)
    await settings(scene, daily_channel=other, reset=True)
    await scene.wait(DAY)
    assert len(posts_in(scene.room)) == len(posts_in(other)) == 1


async def test_two_managers_at_once_make_one_post(scene):
    second = replace(manager(scene), id=scene.members[3].id)
    asked = [
        await scene.discord.slash(each, scene.room, "settings", daily_channel=scene.room)
        for each in (manager(scene), second)
    ]
    for each in asked:
        await scene.outcome(each)
    assert len(await scene.database.read("SELECT * FROM mornings")) == 1


@pytest.mark.parametrize(("lacking", "name"), [(SEND, "Send Messages"), (VIEW, "View Channel")])
async def test_a_channel_that_it_cannot_post_in_is_refused_by_name(scene, lacking, name):
    closed = scene.world.new_room(permissions=EVERYTHING & ~lacking)
    answer = await settings(scene, daily_channel=closed, variant="easy")
    assert f"<#{closed.id}>" in answer.text and f"**{name}**. Nothing was changed" in answer.text
    assert "Morning post: **off**" in (shown := (await settings(scene)).text) and "hard" in shown
    assert "Manage Server" in (await scene.slash(scene.members[0], "settings", daily_channel=scene.room)).text


async def test_permissions_come_from_the_gateway_where_discord_does_not_send_them(sim):
    role = sim.guild.create_role("Admins", permissions=discord.Permissions(manage_guild=True))
    admin = sim.guild.add_member(sim.env.create_user("Admin"), roles=[role])
    muted = {sim.guild.default_role: discord.PermissionOverwrite(send_messages=False)}
    closed, news = (
        sim.guild.create_text_channel("rules", overwrites=muted),
        sim.guild.create_text_channel("news"),
    )
    assert "**Send Messages**" in (await sim.slash(admin, "settings", daily_channel=closed)).text
    assert "Saved" in (await sim.slash(admin, "settings", daily_channel=news)).text
    await sim.wait(DAY + 60)
    assert len(sim.messages(news)) == 1


async def test_it_rests_after_seven_days_with_no_player_and_wakes_when_someone_plays(scene, ala, turned_on):
    await ala.score(9, 20)
    await scene.wait(10 * DAY)
    posts = posts_in(scene.room)
    assert ["I will be quiet" in post.text for post in posts] == [False] * 6 + [True]
    assert all("Nobody played yesterday" in post.text for post in posts[1:])
    assert [str(ala.id) in post.text for post in posts] == [True] * 2 + [False] * 5
    assert "It rests" in (await settings(scene)).text
    await scene.restart()
    await ala.score(9, 20)
    assert "The next one comes" in (await settings(scene)).text and len(posts_in(scene.room)) == 7
    await scene.wait(DAY)
    assert Post.read(posts_in(scene.room)[7].text).streak == 1


async def test_choosing_the_channel_again_wakes_it(scene, turned_on):
    await scene.wait(10 * DAY)
    await settings(scene, daily_channel=scene.room)
    await scene.wait(DAY)
    assert len(posts_in(scene.room)) == 8


async def test_it_keeps_to_the_time_of_day_when_the_machine_sleeps(scene, turned_on):
    scene.clock.time_of_day = lambda: scene.time + 5 * 3600
    await scene.wait_until("2027-01-16 04:01")
    assert len(posts_in(scene.room)) == 1


async def test_the_champion_is_named_on_the_first_and_only_then(scene, ala, bartek, turned_on):
    await scene.wait_until("2027-01-30 12:00")
    await bartek.score(9, 20)
    await scene.wait_until("2027-01-31 23:00")
    await bartek.score(8, 20)
    await ala.begin("daily", scene.room)
    await scene.wait_until("2027-02-01 08:00")
    await ala.finish(9, 20)
    await scene.wait(2 * DAY)
    first, second = posts_in(scene.room)[-2:]
    assert first.text.startswith(f"### 🏆 January's champion: <@{ala.id}>") and "January ended" in first.text
    assert "🏆" not in second.text and "January" not in second.text


async def test_a_month_that_ends_while_it_rests_has_its_champion_named_on_waking(
    scene, ala, bartek, turned_on
):
    await ala.score(9, 20)
    await scene.wait_until("2027-02-10 12:00")
    assert len(posts_in(scene.room)) == 7
    await bartek.score(9, 20)
    await scene.wait(DAY)
    post = Post.read(posts_in(scene.room)[7].text)
    assert post.champions == {ala.id} and post.month == ((bartek.id, 1),)


async def test_it_speaks_the_servers_language_or_else_that_of_whoever_set_it(scene, ala):
    await scene.wait_until("2027-01-31 10:00")
    await scene.slash(replace(manager(scene), locale="pl"), "settings", daily_channel=scene.room)
    await ala.score(9, 20)
    await scene.wait(DAY)
    await settings(scene, language="en")
    await scene.wait(DAY)
    polish, english = posts_in(scene.room)
    assert "Styczeń: tytuł zdobywa" in polish.text and "Wczoraj: 1 osoba" in polish.text
    assert "Nobody played" in english.text


async def test_it_waits_for_a_game_in_its_channel_but_not_for_ever(scene, turned_on):
    await scene.wait_until("2027-01-16 08:59:50")
    await scene.begin(turn_timer=600)
    await scene.wait(600)
    assert not posts_in(scene.room)
    await scene.press(scene.members[0], "stop", on=await scene.slash(scene.members[0], "stop"))
    await scene.wait(31)
    assert len(posts_in(scene.room)) == 1
    await scene.wait_until("2027-01-17 08:59:50")
    await scene.begin(turn_timer=600)
    await scene.wait(1850)
    assert scene.state.game and len(posts_in(scene.room)) == 2


async def test_many_servers_posts_are_spread_out_also_after_downtime(scene):
    rooms = [scene.world.new_room(guild_id=scene.discord.new_guild()) for _ in range(40)]
    await scene.restart()
    await scene.wait_until("2027-01-15 10:00")
    for number, room in enumerate(rooms):
        admin = replace(manager(scene), id=manager(scene).id + 1000 + number)
        await scene.outcome(await scene.discord.slash(admin, room, "settings", daily_channel=room))
    await scene.wait(DAY)
    await scene.restart(down_for=DAY)
    await scene.wait(60)
    for day in range(2):
        times = sorted(posts_in(room)[day].created for room in rooms)
        assert min(later - sooner for sooner, later in zip(times, times[5:], strict=False)) > 1
