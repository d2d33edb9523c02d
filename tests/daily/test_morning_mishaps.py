"""The morning post through downtime, outages and restores: never twice, and late rather than lost."""

import asyncio
import shutil
import socket
from math import inf

import pytest

from bot.delivery.pacer import KEPT_FOR_GAMES, PERMITS
from bot.delivery.priority import Priority
from bot.delivery.raw import use_api_at
from bot.storage.files import back_up
from bot.storage.restoring import restore
from harness.habit import Post, manager, posts_in
from harness.loopback.world import EVERYTHING, GUILD_ID, VIEW
from harness.loopback_scene import break_storage, until
from harness.solo import DAY

pytestmark = pytest.mark.usefixtures("turned_on")


async def settings(scene):
    return (await scene.slash(manager(scene), "settings")).text


@pytest.mark.parametrize(("back_at", "at_once"), [(8.9, 0), (14, 1), (23.9, 1)])
async def test_after_days_down_only_the_newest_post_comes(scene, back_at, at_once):
    await scene.restart(down_for=4 * DAY + (back_at - 10) * 3600)
    await scene.wait(60)
    assert len(posts_in(scene.room)) == at_once
    await scene.restart(crash=True)
    await scene.wait_until("2027-01-20 08:59")
    assert len(posts_in(scene.room)) == 1


@pytest.mark.parametrize("arrived", [False, True])
@pytest.mark.parametrize("down_for", [10, 3600])
async def test_a_crash_while_it_is_sent_never_makes_two(scene, arrived, down_for):
    await scene.wait_until("2027-01-16 09:00")
    fault = scene.discord.fail("send", 503, after=arrived, gate=asyncio.Event())
    scene.time += 5
    scene.clock.ring_due()
    await until(lambda: fault.hits and len(posts_in(scene.room)) == arrived)
    await scene.restart(crash=True, down_for=down_for)
    await scene.wait(3600)
    expected = arrived or down_for == 10  # later, Discord would no longer know a repeat for one
    assert len(posts_in(scene.room)) == expected
    await scene.wait(DAY)
    assert len(posts_in(scene.room)) == expected + 1


@pytest.mark.parametrize("fault", [{"reset": True}, {"status": 502}, {"status": 504, "html": True}])
async def test_an_answer_that_is_lost_before_an_outage_never_makes_two(scene, fault):
    scene.discord.fail("send", after=True, **fault)
    outage = scene.discord.fail("send", 503, times=inf)
    await scene.wait_until("2027-01-16 10:00")
    outage.times = 0
    await scene.wait(3600)
    assert len(posts_in(scene.room)) == 1


@pytest.mark.parametrize(
    "fault", [{"reset": True}, {"status": 500, "times": 8}, {"status": 502, "html": True, "times": 7}]
)
async def test_a_short_failure_of_any_kind_only_delays_it(scene, fault):
    scene.discord.fail("send", **fault)
    await scene.wait_until("2027-01-16 09:02")
    assert len(posts_in(scene.room)) == 1


@pytest.mark.parametrize("fault", [{"status": 503}, {"status": 429, "retry_after": 60}])
async def test_a_long_outage_only_delays_it(scene, fault):
    outage = scene.discord.fail("send", times=inf, **fault)
    await scene.wait_until("2027-01-16 12:00")
    await scene.restart(crash=True)
    await scene.wait(3600)
    assert outage.hits < 40
    outage.times = 0
    await scene.wait(900)
    assert len(posts_in(scene.room)) == 1


async def test_an_attempt_in_doubt_is_soon_repeated_however_long_the_outage_before_it(scene):
    scene.discord.fail("send", 503, times=6)
    scene.discord.fail("send", reset=True)
    await scene.wait(DAY)
    assert len(posts_in(scene.room)) == 1


async def test_a_wait_that_discord_asks_for_is_kept(scene):
    scene.discord.fail("send", 429, retry_after=600)
    await scene.wait(DAY)
    assert posts_in(scene.room)[0].created % DAY >= 9 * 3600 + 600


async def test_a_connection_that_cannot_be_made_only_delays_it(scene):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        use_api_at(f"http://127.0.0.1:{unheard.getsockname()[1]}/api/v10")
        await scene.wait_until("2027-01-16 10:00")
    use_api_at(scene.discord.api_base)
    assert not posts_in(scene.room)
    await scene.wait(900)
    assert len(posts_in(scene.room)) == 1


async def test_a_late_post_waits_for_a_game_too(scene):
    outage = scene.discord.fail("send", 503, times=inf)
    await scene.wait_until("2027-01-16 09:40")
    outage.times = 0
    await scene.begin(turn_timer=600)
    await scene.wait(1000)
    assert not posts_in(scene.room)


async def while_the_permits_are_held(scene, meanwhile):
    """Let games hold all the permits but those that are kept for them, from before 09:00."""
    await scene.wait_until("2027-01-16 09:00")
    held = [await scene.bot.app.delivery.pacer.take(Priority.TABLE) for _ in range(PERMITS - KEPT_FOR_GAMES)]
    scene.time += 5
    scene.clock.ring_due()
    await until(scene.bot.app.delivery.pacer.line.length)
    await meanwhile()
    assert not posts_in(scene.room)
    for permit in held:
        permit.give_back()
    await scene.wait(60)


async def test_it_gives_way_to_games_and_is_not_made_if_turned_off_meanwhile(scene):
    async def turn_off():
        await (await scene.discord.slash(manager(scene), scene.room, "settings", reset=True)).answered

    await while_the_permits_are_held(scene, turn_off)
    assert not posts_in(scene.room)


async def test_one_whose_turn_comes_after_midnight_waits_for_the_morning(scene):
    async def let_the_day_pass():
        scene.time += 16 * 3600

    await while_the_permits_are_held(scene, let_the_day_pass)
    assert not posts_in(scene.room)
    await scene.wait(9 * 3600)
    assert len(posts_in(scene.room)) == 1


async def test_choosing_the_channel_again_tries_a_refused_post_at_once(scene):
    scene.room.permissions = VIEW
    await scene.wait_until("2027-01-16 09:10")
    scene.room.permissions = EVERYTHING
    await scene.slash(manager(scene), "settings", daily_channel=scene.room)
    assert len(posts_in(scene.room)) == 1


async def test_choosing_the_channel_again_mends_a_clock_that_was_once_far_ahead(scene):
    await scene.restart(down_for=365 * DAY)
    await scene.wait(60)
    await scene.restart(down_for=-365 * DAY)
    await scene.slash(manager(scene), "settings", daily_channel=scene.room)
    await scene.wait(DAY)
    assert len(posts_in(scene.room)) == 1


async def test_a_clock_that_was_hours_ahead_gives_no_second_post(scene):
    await scene.wait_until("2027-01-16 09:01")
    await scene.restart(down_for=-7200)
    await scene.slash(manager(scene), "settings", daily_channel=scene.room)
    await scene.wait(3 * 3600)
    assert len(posts_in(scene.room)) == 1


async def test_removing_the_bot_turns_it_off(scene):
    await scene.discord.dispatch("GUILD_DELETE", {"id": str(GUILD_ID)})
    await until(lambda: not len(scene.bot.app.mornings))
    await scene.restart()
    await scene.wait(DAY)
    assert not posts_in(scene.room)


async def test_a_start_without_its_server_posts_nothing_and_leaves_it_on(scene):
    scene.discord.in_guild = False
    await scene.restart()
    await scene.wait(3 * DAY)
    assert "send" not in scene.calls()
    scene.discord.in_guild = True
    await scene.restart()
    await scene.wait(DAY)
    assert len(posts_in(scene.room)) == 1


async def test_a_late_post_does_not_wait_for_a_game_past_midnight(scene):
    await scene.wait_until("2027-01-16 08:00")
    await scene.restart(down_for=15 * 3600 + 50 * 60)
    await scene.begin(turn_timer=600)
    await scene.wait(599)
    assert len(posts_in(scene.room)) == 1


async def test_it_waits_while_its_server_is_unavailable(scene):
    await scene.discord.set_guild_available(GUILD_ID, False)
    await until(lambda: scene.bot.app.presence.guild_is_down(GUILD_ID))
    await scene.wait(DAY)
    assert "send" not in scene.calls()
    await scene.discord.set_guild_available(GUILD_ID, True)
    await until(lambda: not scene.bot.app.presence.guild_is_down(GUILD_ID))
    await scene.wait(5)
    assert len(posts_in(scene.room)) == 1


async def test_a_locked_database_only_delays_it(scene, ala):
    await ala.score(9, 20)
    await scene.wait_until("2027-01-16 08:59")
    mend = await break_storage(scene, "locked")
    await scene.wait(600)
    assert not posts_in(scene.room)
    await mend()
    await scene.wait(900)
    assert [Post.read(post.text).played for post in posts_in(scene.room)] == [1]


async def test_a_lost_permission_is_tried_each_hour_and_shown_in_the_settings(scene):
    scene.room.permissions = VIEW
    await scene.wait_until("2027-01-16 12:30")
    assert scene.calls(403) == ["send"] * 4 and "Check my permissions" in await settings(scene)
    scene.room.permissions = EVERYTHING
    await scene.wait(3600)
    assert len(posts_in(scene.room)) == 1 and "Check my permissions" not in await settings(scene)


async def test_a_champion_whose_post_was_lost_is_named_in_the_next(scene, ala):
    await scene.wait_until("2027-01-31 12:00")
    await ala.score(9, 20)
    scene.room.permissions = VIEW
    await scene.wait_until("2027-02-02 08:00")
    scene.room.permissions = EVERYTHING
    await scene.wait(2 * DAY)
    assert [Post.read(post.text).champions for post in posts_in(scene.room)[-2:]] == [{ala.id}, set()]


@pytest.mark.parametrize("heard", [False, True])
async def test_a_deleted_channel_turns_it_off(scene, heard):
    news = scene.world.new_room()
    await scene.restart()
    await scene.slash(manager(scene), "settings", daily_channel=news)
    del scene.world.rooms[news.id]
    if heard:
        await scene.discord.dispatch(
            "CHANNEL_DELETE", {"id": str(news.id), "guild_id": str(GUILD_ID), "type": 0}
        )
        await until(lambda: not len(scene.bot.app.mornings))
    await scene.wait(2 * DAY)
    assert "Morning post: **off**" in await settings(scene) and len(scene.calls(404)) == (not heard)
    await scene.slash(manager(scene), "settings", daily_channel=scene.room)
    await scene.wait(DAY)
    assert len(posts_in(scene.room)) == 1


async def test_a_servers_lists_and_post_go_thirty_days_after_the_bot_has_left(scene, ala):
    await ala.score(9, 20)
    await scene.wait_until("2027-02-02 12:00")
    scene.discord.in_guild = False
    await scene.restart()
    await scene.wait(31 * DAY)
    for table in ("daily_points", "champions", "daily_servers", "mornings", "daily_tries"):
        assert await scene.database.read(f"SELECT * FROM {table} WHERE guild_id") == []
    assert not len(scene.bot.app.mornings)


@pytest.mark.parametrize("way", ["restore", "restore after a loss", "restore after a fresh start", "by hand"])
async def test_a_backup_from_before_todays_post_does_not_repeat_it(scene, ala, tmp_path, way):
    path, backup = scene.settings.database, tmp_path / "saved.bak"
    await scene.wait_until("2027-01-31 12:00")
    await ala.score(9, 20)
    back_up(path, backup)
    await scene.wait(DAY)
    before = len(posts_in(scene.room))
    await scene.switch_off()
    if way != "restore":
        for file in tmp_path.glob("pstro.db*"):
            file.unlink()
    if way == "restore after a fresh start":
        await scene.switch_on()
        await scene.switch_off()
    shutil.copy(backup, path) if way == "by hand" else restore(path, backup, scene.time)
    await scene.switch_on()
    await scene.wait(DAY)
    (post,) = posts_in(scene.room)[before:]
    assert "🏆" not in post.text


async def test_a_restore_does_not_turn_it_on_again(scene, tmp_path):
    back_up(scene.settings.database, tmp_path / "saved.bak")
    await scene.slash(manager(scene), "settings", reset=True)
    await scene.switch_off()
    runs = [restore(scene.settings.database, tmp_path / "saved.bak", scene.time) for _ in range(2)]
    assert runs[1].repeated
    await scene.switch_on()
    assert "Morning post: **off**" in await settings(scene)


async def test_nor_does_a_later_backup_after_an_earlier_one(scene, tmp_path):
    path = scene.settings.database
    for name in ("monday.bak", "tuesday.bak"):
        await scene.slash(manager(scene), "settings", daily_channel=scene.room)
        back_up(path, tmp_path / name)
        await scene.slash(manager(scene), "settings", reset=True)
    await scene.switch_off()
    for name in ("monday.bak", "tuesday.bak"):
        restore(path, tmp_path / name, scene.time)
    await scene.switch_on()
    assert "Morning post: **off**" in await settings(scene)


async def test_one_that_cannot_be_read_is_turned_off(scene):
    await scene.database.write(("UPDATE mornings SET snapshot = '{'", ()))
    await scene.restart()
    assert "Morning post: **off**" in await settings(scene)
