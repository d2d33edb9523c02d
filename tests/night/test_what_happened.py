"""Wherever a player looks, they can tell what happened, what their game gave them, and where to go next."""

import re

import pytest

from harness.loopback.world import NEEDED
from harness.loopback_scene import public
from harness.night import SceneNight

MANAGE_MESSAGES = 1 << 13


def gains(message):
    return {int(user): float(won) for user, won in re.findall(r"<@(\d+)>\xa0\*\*\+([\d.]+)", message.text)}


async def test_a_result_and_each_dm_give_the_nights_points_and_the_way_on(scene):
    night = SceneNight(scene, 3)
    await night.begin(rounds=2)
    await night.play(thread := night.threads()[0])
    result = public(thread).the("review")
    assert gains(result) == {person.id: points for person, points in night.points().items()}
    assert "Round 1 of 2" in result.text and "Round 2 follows" in result.text
    for person, points in night.points().items():
        dm = scene.dms(person)[-1]
        assert f"{points:g} points for the night" in dm.text and "Round 2 follows" in dm.text
        assert scene.world.follow(dm.links[0]) is night.standings
    await scene.restart(crash=True)
    assert result.writes == 1
    await scene.wait(60)
    assert "Round 2 has begun" in result.text and result.files
    assert len(list(scene.bot.app.tables)) == 1

    await night.play(thread := night.threads(2)[0])
    headline = night.trophies[0].text.splitlines()[0].removeprefix("## ")
    assert all(headline in each.text for each in (public(thread).the("review"), scene.dms(night.host)[-1]))
    assert "Round 3" not in public(thread).the("review").text


async def test_a_leaver_is_told_that_they_sit_out_and_how_to_come_back(scene):
    night = SceneNight(scene, 3)
    await night.begin()
    (thread,), leaver = night.threads(), night.people[2]
    answer = await night.slash(leaver, "leave", thread)
    for message in (answer, scene.dms(leaver)[-1]):
        assert "You now sit out" in message.text and scene.world.follow(message.links[0]) is night.standings
    await night.play(thread)
    assert f"**Join** there: <@{leaver.id}>" in public(thread).the("review").text
    await night.press(leaver, "join")
    assert "sit out" not in scene.dms(leaver)[-1].text and "💤" not in public(thread).the("review").text


@pytest.mark.parametrize("rounds_later", [0, 1])
async def test_whoever_comes_late_or_comes_back_sees_that_they_play_the_next_round(scene, rounds_later):
    night = SceneNight(scene, 4)
    await night.begin(3)
    (thread,), (leaver, late) = night.threads(), night.people[2:]
    await night.slash(leaver, "leave", thread)
    if rounds_later:
        await night.play(thread)
        await scene.wait(60)
    assert "**Join** to play from the next round" in night.standings.text
    for person in (leaver, late):
        await night.press(person, "join")
    assert night.standings.text.endswith(f"Joining next round: <@{leaver.id}> <@{late.id}>")


@pytest.mark.parametrize("when", ["round", "break"])
@pytest.mark.parametrize("restart", [False, True])
async def test_who_stopped_the_night_is_said_everywhere_and_everyone_is_listed(scene, when, restart):
    night = SceneNight(scene, 6)
    await night.begin(5, turn_timer=600)
    finished, other = night.threads()
    await night.play(finished)
    await night.press(night.people[5], "join")
    if when == "break":
        await night.play(other)
    if restart:
        await scene.restart(crash=True)
    moderator = scene.world.new_person("Mod", permissions=NEEDED | MANAGE_MESSAGES)
    await night.press(moderator, "stop", on=await night.slash(moderator, "stop"))

    (end,) = scene.table.messages
    tables = [public(thread).messages[-1] for thread in (finished, other)]
    for message in (end, *tables, *(scene.dms(person)[-1] for person in night.people[:5])):
        assert f"stopped by <@{moderator.id}>" in message.text
        assert "follows" not in message.text and "wins the night" not in message.text
    assert all(f"<@{person.id}>" in end.text for person in night.people) and not end.files
    assert await scene.database.read("SELECT id FROM nights UNION SELECT game_id FROM ledgers") == []
    assert str(moderator.id) not in str(await scene.database.read("SELECT snapshot FROM games"))


async def test_whoever_stopped_it_can_be_forgotten_while_its_last_table_plays(scene):
    night = SceneNight(scene, 3)
    await night.begin(turn_timer=600)
    await night.play_until_it_counts(night.threads()[0])
    await night.press(night.host, "stop", on=await night.slash(night.host, "stop"))
    await scene.press(night.host, "forget", on=await night.slash(night.host, "forget"))
    files = scene.settings.database.parent.iterdir()
    assert not any(str(night.host.id).encode() in file.read_bytes() for file in files)
    assert "This game night was stopped." in night.standings.text and night.standings.buttons()


async def test_someone_left_alone_is_told_that_the_night_needs_more_people(scene):
    night = SceneNight(scene, 2)
    await night.begin()
    await night.slash(night.people[1], "leave", night.threads()[0])
    assert "only if more people press **Join**" in scene.dms(night.host)[-1].text


async def test_those_whose_table_had_no_result_stay_on_the_list(scene):
    night = SceneNight(scene, 5)
    await night.begin(rounds=1)
    stopped = night.threads()[1]
    for person in (idle := night.seated(stopped)):
        await scene.press(person, "stop", on=await night.slash(person, "stop", stopped))
    assert "No points for the night" in public(stopped).messages[-1].text
    line = night.standings.text.partition("No result yet:")[2]
    assert all(f"<@{person.id}>" in line for person in idle)


async def test_the_end_stands_once_at_the_bottom_in_words(scene):
    night = SceneNight(scene, 5)
    await night.begin(rounds=2, turn_timer=600)
    await night.cut_round()
    await scene.wait(60)
    await night.play(night.threads(2)[0])
    assert night.standings.text.count("(+") == 3
    await night.play(night.threads(2)[1])
    (end,) = scene.table.messages
    assert end is list(scene.room.messages.values())[-1] and not (end.files or end.rings or "🎯" in end.text)
    rounds = re.findall(r"\d+ fields? right · by round: ([\d.]+) \+ ([\d.]+)", end.text)
    assert [float(one) + float(two) for one, two in rounds] == list(night.points().values())


async def test_threads_are_left_to_archive_themselves_after_an_hour(scene):
    night = SceneNight(scene, 2)
    await night.begin(rounds=1)
    await night.play(thread := night.threads()[0])
    (started,) = [call.body for call in scene.discord.calls if call.route == "start_thread"]
    assert started["auto_archive_duration"] == 60 and not thread.archived
    assert (await scene.press(night.host, "review", on=public(thread).the("review"))).files


async def test_commands_in_a_finished_thread_reach_the_night(scene):
    night = SceneNight(scene, 3)
    await night.begin()
    await night.cut_round()
    (old,), (host, guest, _) = night.threads(), night.people
    assert scene.world.follow((await night.slash(guest, "table", old)).links[0]) is night.standings
    await scene.wait(60)
    (new,) = night.threads(2)
    assert (await night.slash(guest, "table", old)).links[0].endswith(str(new.id))
    assert f"<#{new.id}> goes on" in (await night.slash(guest, "leave", old)).text
    assert f"<@{guest.id}> 🚪" in night.standings.text
    await night.press(host, "stop", on=await night.slash(host, "stop", old))
    assert f"stopped by <@{host.id}>" in night.standings.text


@pytest.mark.parametrize("command", ["table", "leave", "stop"])
@pytest.mark.parametrize("channel_has", ["nothing", "a game", "a night", "an announced night"])
async def test_commands_in_the_channel_link_to_a_game_that_went_to_a_thread(scene, command, channel_has):
    ala, bartek = scene.members[:2]
    if channel_has != "nothing":
        options = {"starts_in": "1h"} if "announced" in channel_has else {}
        await scene.slash(bartek, "start" if channel_has == "a game" else "night", **options)
    await scene.slash(ala, "start", thread=True)
    (thread,) = [room for room in scene.world.rooms.values() if room.is_thread]
    answer = await scene.slash(ala, command)
    assert f"<#{thread.id}>" in answer.text and answer.links[0].endswith(str(thread.id))
    assert public(thread).having("join")
