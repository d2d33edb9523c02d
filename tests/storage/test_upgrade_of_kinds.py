"""A format 6 database with every kind of game in progress, and the messages that its release had posted."""

import json
from dataclasses import replace
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from bot.storage.usage import read_usage
from harness.habit import Post, manager, posts_in
from harness.loopback.world import Person, Room
from harness.loopback_scene import public
from harness.night import SceneNight
from harness.solo import DAY, Pupil, Solo
from tests.storage.test_upgrade import start_on_fixture

FIXTURE = Path(__file__).parents[1] / "fixtures" / "every-kind-6"
THEN = json.loads(FIXTURE.with_suffix(".json").read_bytes())


@pytest.fixture
async def upgraded(scene):
    await start_on_fixture(scene, FIXTURE, THEN, [Room(**fields) for fields in THEN["rooms"]])
    scene.room = scene.world.rooms[THEN["home"]]
    return scene


def night_in(scene, name):
    scene.room = scene.world.rooms[THEN["nights"][name]["room"]]
    night = SceneNight(scene, 0)
    night.people = [Person(user_id, "Guest") for user_id in THEN["nights"][name]["people"]]
    night.by_id = {person.id: person for person in night.people}
    return night


async def test_no_message_is_posted_again(upgraded):
    assert "send" not in upgraded.calls()


async def test_a_nights_lobby_is_joined_and_played(upgraded):
    night = night_in(upgraded, "lobby")
    assert await night.press(night.people[2], "join") is None
    assert await night.press(night.host, "begin") is None
    await night.play(night.threads()[0])
    (trophy,) = night.trophies
    assert sum(night.points(trophy).values()) == 9


async def test_a_nights_round_is_played_to_its_points(upgraded):
    night = night_in(upgraded, "round")
    for thread in night.threads():
        await night.play(thread)
        (link,) = public(thread).the("review").links
        assert link == f"https://discord.com/channels/{night.room.guild_id}/{night.room.id}"
    assert "After round 1" in night.standings.text and sum(night.points().values()) == 15


async def test_a_nights_break_leads_to_its_next_round(upgraded):
    night = night_in(upgraded, "break")
    assert await night.press(night.host, "next") is None
    await night.play(night.threads(2)[0])
    (trophy,) = night.trophies
    assert sum(night.points(trophy).values()) == 12


async def test_a_daily_deal_keeps_its_dice_its_try_and_its_channel(upgraded):
    old, new = Solo(upgraded, upgraded.members[0]), Solo(upgraded, upgraded.members[4])
    await new.begin("daily")
    assert new.state.game.pool == old.state.game.pool
    assert await old.press("place") is None
    dice = {old: {}, new: {}}
    for solo, rolled in dice.items():
        await solo.play(until=lambda s=solo, r=rolled: r.update({s.state.game.turn: s.state.game.dice}))
    turns = dice[old].keys() & dice[new].keys()
    assert len(turns) > 5 and all(dice[old][turn] == dice[new][turn] for turn in turns)
    assert "Hard computer: 9/9 · 16 turns · 1🌈" in old.last.text
    assert "Hard computer: 9/9 · 16 turns · 1🌈" in new.last.text
    assert f"Shared in <#{THEN['home']}>" in (await old.press("share")).text


async def test_a_finished_daily_deal_is_shown_shared_and_replayed(upgraded):
    solo = Solo(upgraded, upgraded.members[3])
    assert "Streak: 1 day" in (await solo.slash("daily")).text
    assert "Shared in" in (await solo.press("share")).text
    assert (await solo.press("replay")).files == ["replay.png"]


async def test_older_tries_stay_on_todays_list_and_out_of_the_month_and_the_post(upgraded):
    under_way, finished, new = (Solo(upgraded, upgraded.members[number]) for number in (0, 3, 4))
    await upgraded.slash(manager(upgraded), "settings", daily_channel=upgraded.room)
    await under_way.finish(9, 20)
    await new.score(1, 50)
    today, month = [await new.slash("leaderboard", upgraded.room, board=name) for name in ("today", "month")]
    assert "Your place: **3** of 3" in today.text and "Your place: **1** of 1" in month.text
    await upgraded.wait(DAY + 7200)
    assert [rank[1] for rank in Post.read(posts_in(upgraded.room)[-1].text).best] == [new.id]
    assert "Streak: 2 days" in (await finished.score(9, 20)).text


async def test_a_try_under_way_has_its_missed_day_forgiven(upgraded):
    solo = Solo(upgraded, upgraded.members[0])
    earlier = "INSERT INTO daily_tries VALUES (?, '2027-01-13', 0, 0, 0, 9, 0, 20, 0)"
    await upgraded.database.write((earlier, (solo.id,)))
    assert "Streak: 2 days" in (await solo.finish(9, 20)).text


async def test_a_zone_that_is_set_with_the_upgrade_gives_no_second_try(scene):
    scene.settings = replace(scene.settings, time_zone=ZoneInfo("Pacific/Honolulu"))  # there it is yesterday
    await start_on_fixture(scene, FIXTURE, THEN, [Room(**fields) for fields in THEN["rooms"]])
    solo = Solo(scene, scene.members[3])
    for _ in range(2):
        assert (await solo.slash("daily")).buttons("share") and not solo.state
        await scene.wait(DAY)
    assert "Streak: 2 days" in (await solo.score(9, 20, room=solo.dm)).text


async def test_a_lesson_keeps_the_token_that_it_has_shown(upgraded):
    solo, pupil = Solo(upgraded, upgraded.members[1]), Pupil()
    pupil._seen[0] = "🔵"
    assert "4 points" in (await solo.play(pupil.next_click)).text


async def test_a_private_rematch_keeps_its_score(upgraded):
    solo = Solo(upgraded, upgraded.members[2])
    assert await solo.press("place") is None
    assert "Wins after 2 games" in (await solo.play()).text
    assert "2 games" in (await solo.slash("stats")).text


async def test_usage_no_longer_counts_a_winner_who_sat_the_rematch_out(upgraded):
    assert await upgraded.database.read("SELECT user_id, game_id FROM seats WHERE NOT played") == [
        (upgraded.members[2].id, 7)
    ]
    await upgraded.database.write(("UPDATE games SET ended_on = '2030-01-01' WHERE id = 7", ()))
    assert read_usage(upgraded.settings.database, "2030-01-01")[0]["2030-01-01"].people == 2
