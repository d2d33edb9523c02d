"""A night as its players have it."""

import pytest

from harness.loopback.world import CREATE_THREADS, NEEDED
from harness.loopback_scene import public
from harness.night import SceneNight
from tests.locales import in_each_language

MANAGE_MESSAGES = 1 << 13


async def test_five_friends_play_two_rounds_to_a_trophy(scene):
    night = SceneNight(scene, 5)
    await night.begin(rounds=2)
    standings, first = night.standings, night.threads(1)
    assert [len(night.seated(thread)) for thread in first] == [3, 2]
    for thread in first:
        assert f"<#{thread.id}>" in standings.text
        assert public(thread).having("card") and not public(thread).having("join")
        for person in night.seated(thread):
            assert scene.dms(person)[0].links[0].endswith(f"/{thread.id}")
    for thread in first:
        await night.play(thread)
        result = public(thread).the("review")
        assert not result.buttons("rematch")
        assert scene.world.follow(result.links[0]) is night.standings
    points = night.points()
    assert sum(points.values()) == 3 * 5

    await scene.wait(58)
    assert not night.threads(2)
    await scene.wait(2)
    top, bottom = ([points[person] for person in night.seated(thread)] for thread in night.threads(2))
    assert min(top) >= max(bottom)
    for thread in night.threads(2):
        await night.play(thread)

    (trophy,) = night.trophies
    final = night.points(trophy)
    assert f"<@{next(iter(final)).id}>" in trophy.text.splitlines()[0]
    assert len(final) == 5 and sum(final.values()) == 2 * 3 * 5
    assert scene.table.messages == [trophy] and not trophy.buttons()
    assert await scene.database.read("SELECT games FROM ratings") == [(2,)] * 5
    assert await scene.database.read("SELECT * FROM nights") == []


@in_each_language
async def test_24_people_fit_the_messages_and_a_25th_is_told(scene, language):
    night = SceneNight(scene, 25)
    await night.lobby(24, rounds=2, language=language, turn_timer=5, hourglass=5)
    assert "full" in (await night.press(night.people[24], "join")).text
    await night.press(night.host, "begin")
    assert len(night.threads()) == 6 and len(night.cards()) == 24
    await scene.wait(60)  # all go away, so that every list is at its longest
    moderator = scene.world.new_person("Mod", permissions=NEEDED | MANAGE_MESSAGES)
    await night.press(moderator, "score", on=await night.press(moderator, "next"))
    assert night.standings.text.count("💤") > 24
    for person in night.people[:24]:
        await night.press(person, "join")
    await night.press(night.host, "next")
    assert night.standings.text.count("<@") == 48
    await night.press(night.host, "stop", on=await night.slash(night.host, "stop"))
    assert all(f"<@{person.id}>" in night.trophies[0].text for person in night.people[:24])


@pytest.mark.parametrize(
    ("room", "why"),
    [
        ({"permissions": NEEDED}, "Create Public Threads"),
        ({"type": 11}, "text channel"),
        ({"type": 2}, "text channel"),
    ],
)
async def test_where_there_can_be_no_threads_it_says_why_at_once(scene, room, why):
    scene.room = scene.world.new_room(**room)
    assert why in (await scene.slash(scene.members[0], "night")).text
    assert not scene.table.messages


async def test_the_lobby(scene):
    night = SceneNight(scene, 4)
    host, second, third, stranger = night.people
    await night.lobby(1)
    assert "3 rounds" in night.standings.text
    assert [b["custom_id"] for b in night.standings.buttons()] == [
        f"pstro:0:night:1:{verb}" for verb in ("join", "leave", "begin")
    ]
    assert "takes two" in (await night.press(host, "begin")).text
    assert "already a game night" in (await night.slash(second, "night")).text
    for person in (second, third):
        await night.press(person, "join")
    assert "already in" in (await night.press(second, "join")).text
    assert "not in" in (await night.press(stranger, "begin")).text
    await scene.wait(100)
    await night.press(host, "leave")
    assert f"<@{second.id}> 👑" in night.standings.text and str(host.id) not in night.standings.text
    await scene.wait(100)
    assert "Only the host" in (await night.press(third, "begin")).text
    await scene.wait(20)
    scene.room.permissions &= ~CREATE_THREADS
    assert "Create Public Threads" in (await night.press(third, "begin")).text
    scene.room.permissions |= CREATE_THREADS
    assert await night.press(third, "begin") is None
    assert len(night.cards()) == 2


async def test_a_lobby_closes_when_idle_or_empty_and_cannot_be_kept_for_ever(scene):
    night = SceneNight(scene, 2)
    await night.lobby(1)
    for _ in range(5):
        await scene.wait(700)
        await night.press(night.people[1], "join")
        await night.press(night.people[1], "leave")
    join = night.standings.buttons()[0]["custom_id"]
    await scene.wait(101)
    assert "in time" in night.standings.text
    assert "is over" in (await scene.send_click(night.host, night.standings, join)).text
    scene.world.delete(night.standings)
    await night.lobby(1)
    await night.slash(night.host, "leave")
    assert "Too few" in night.standings.text and not night.trophies


async def test_double_taps_begin_one_round_and_cut_none(scene):
    night = SceneNight(scene, 2)
    await night.lobby()
    for number, verb in enumerate(("begin", "next"), start=1):
        taps = [await night.click(night.host, verb) for _ in range(2)]
        assert [await scene.outcome(tap) for tap in taps] == [None, None]
        assert await night.press(night.host, "next") is None
        assert len(night.threads()) == number and len(night.cards()) == 2
        await night.cut_round()


async def test_a_question_about_one_round_cannot_end_the_next(scene):
    night = SceneNight(scene, 2)
    await night.begin()
    await scene.wait(5)
    assert "Only the host" in (await night.press(night.people[1], "next")).text
    question = await night.press(night.host, "next")
    await night.cut_round()
    await night.press(night.host, "next")
    assert "already over" in (await night.press(night.host, "score", on=question)).text
    assert len(night.cards()) == 2


async def test_joining_and_leaving_in_mid_round_count_from_the_next(scene):
    night = SceneNight(scene, 4)
    host, second, third, late = night.people
    await night.begin(3, rounds=2)
    await night.press(late, "join")
    assert f"Joining next round: <@{late.id}>" in night.standings.text
    assert f"<#{night.threads()[0].id}> goes on" in (await night.press(host, "leave")).text
    await night.cut_round(second)
    assert host in night.points()
    await night.press(second, "next")
    assert set(night.seated(night.threads(2)[0])) == {second, third, late}
    assert "last round" in (await night.press(host, "join")).text


async def test_whoever_walks_out_of_a_game_sits_out_unless_they_join_again(scene):
    night = SceneNight(scene, 4)
    await night.begin()
    (thread,), (gone, back) = night.threads(), night.people[2:]
    for person in (gone, back):
        await night.slash(person, "leave", thread)
    assert await night.press(back, "join") is None
    await night.cut_round()
    await scene.wait(60)
    assert set(night.seated(night.threads(2)[0])) == set(night.people) - {gone}


async def test_the_away_sit_out_and_the_night_waits_a_while_for_them(scene):
    night = SceneNight(scene, 2)
    await night.begin(turn_timer=5, hourglass=5)
    await scene.wait(5 + 20 + 900 + 100)
    assert "Sitting out" in night.standings.text and "takes two" in night.standings.text
    for person in night.people:
        assert not night.threads(2)
        await night.press(person, "join")
    assert len(night.cards()) == 2
    await scene.wait(5 + 20 + 900 + 60 + 310)
    assert "Too few" in night.standings.text and not night.threads(3)


async def test_one_person_left_gets_the_trophy_and_no_table(scene):
    night = SceneNight(scene, 2)
    await night.begin()
    await night.cut_round()
    await night.slash(night.people[1], "leave")
    assert "takes two" in (await night.press(night.host, "next")).text
    await scene.wait(60)
    assert len(night.points(night.trophies[0])) == 2 and len(night.threads()) == 1


async def test_a_slow_table_is_scored_after_30_minutes(scene):
    night = SceneNight(scene, 2)
    await night.begin(turn_timer=600)
    ends, (thread,) = scene.time + 1800, night.threads()
    await night.play_until_it_counts(thread)
    await scene.wait(ends - scene.time - 2)
    assert not night.points()
    await scene.wait(3)
    assert "scored as it stood" in public(thread).the("review").text
    assert sum(night.points().values()) == 6


async def test_stop_scores_the_tables_and_ends_the_night(scene):
    night = SceneNight(scene, 5)
    await night.begin(turn_timer=600)
    counted, fresh = night.threads()
    await night.play_until_it_counts(counted)
    assert "Only the host" in (await night.slash(night.people[1], "stop")).text
    await night.press(night.host, "stop", on=await night.slash(night.host, "stop"))
    await night.agree_to_score()
    assert "stopped" in night.standings.text and "round ended" in public(fresh).messages[-1].text
    assert set(night.points(night.trophies[0])) == set(night.seated(counted))
    assert not list(scene.bot.app.tables) and not list(scene.bot.app.nights)


async def test_a_table_that_stops_itself_gives_no_points_and_the_night_goes_on(scene):
    night = SceneNight(scene, 2)
    await night.begin()
    for person in night.people:
        await scene.press(person, "stop", on=await night.slash(person, "stop", night.threads()[0]))
    await scene.wait(60)
    assert not night.points() and len(night.cards()) == 2


async def test_commands_tell_a_night_from_a_game_beside_it(scene):
    night = SceneNight(scene, 2)
    await night.lobby()
    await scene.lobby(3)
    before = night.standings
    assert "game night again" in (await night.slash(night.host, "table")).text
    assert scene.table.messages[-1] is night.standings is not before
    assert "left this game." in (await scene.slash(scene.members[1], "leave")).text
    assert "left this game night" in (await night.slash(night.people[1], "leave")).text
    await night.press(night.host, "stop", on=await night.slash(night.host, "stop"))
    assert len(scene.state.players) == 2


async def test_someone_in_five_games_sits_out_and_cannot_open_a_night(scene):
    night = SceneNight(scene, 3)
    await night.lobby()
    busy = night.people[2]
    for _ in range(5):
        await night.slash(busy, "start", scene.world.new_room())
    assert "five games" in (await night.slash(busy, "night", scene.world.new_room())).text
    await night.press(night.host, "begin")
    assert set(night.seated(night.threads()[0])) == set(night.people[:2])
    assert f"**Join**: <@{busy.id}>" in night.standings.text
