"""Nobody cuts short their own game at a night (H15), and whoever is left alone gets a win's points (H17)."""

import re

import pytest

from harness.loopback.world import NEEDED
from harness.loopback_scene import public
from harness.night import SceneNight

MANAGE_MESSAGES = 1 << 13


@pytest.fixture
async def night(scene):
    """Two tables whose games count. The second person is a moderator."""
    night = SceneNight(scene, 5)
    night.people[1] = moderator = scene.world.new_person("Mod", permissions=NEEDED | MANAGE_MESSAGES)
    night.by_id[moderator.id] = moderator
    await night.begin(turn_timer=600)
    for thread in night.threads():
        await night.play_until_it_counts(thread)
    return night


def table_of(night, person):
    """Their thread, the other one, and their rivals."""
    own, other = sorted(night.threads(), key=lambda thread: person not in night.seated(thread))
    return own, other, [each for each in night.seated(own) if each is not person]


async def cut(night, person, how):
    """Returns what they were asked."""
    question = await (night.press(person, "next") if how == "score" else night.slash(person, "stop"))
    asked = question.text
    await night.press(person, how, on=question)
    return asked


async def rated(scene):
    return {user_id for (user_id,) in await scene.database.read("SELECT user_id FROM ratings")}


@pytest.mark.parametrize("how", ["score", "stop"])
@pytest.mark.parametrize("who", [0, 1], ids=["host", "seated moderator"])
async def test_their_own_table_goes_on_and_the_other_is_scored(scene, night, who, how):
    person = night.people[who]
    own, other, _ = table_of(night, person)
    others = {each.id for each in night.seated(other)}
    assert f"<#{own.id}> goes on" in await cut(night, person, how)
    assert await rated(scene) == others
    assert f"as it stands? In favour: <@{person.id}>" in public(own).having("flip")[0].text
    await scene.restart(crash=True)
    await scene.wait(200)
    await night.play(own)
    assert "cut short" not in public(own).the("review").text and len(night.points()) == 5
    assert ("stopped by" in night.standings.text) == (how == "stop")


async def test_it_is_scored_once_all_its_players_agree(scene, night):
    own, _, rivals = table_of(night, night.host)
    await cut(night, night.host, "score")
    for rival in rivals:
        assert not public(own).having("review")
        question = await night.slash(rival, "stop", own)
        assert "score it as it stands" in question.text
        await scene.press(rival, "agree", on=question)
    assert "After round 1" in night.standings.text and len(await rated(scene)) == 5


async def test_a_vote_for_no_result_is_no_vote_for_scoring(scene, night):
    own, _, rivals = table_of(night, night.host)
    questions = [await night.slash(rival, "stop", own) for rival in rivals for _ in range(2)]
    for rival, question in zip(rivals, questions[::2], strict=True):
        await scene.press(rival, "stop", on=question)
    await cut(night, night.host, "score")
    for rival, question in zip(rivals, questions[1::2], strict=True):
        await scene.press(rival, "stop", on=question)
    assert public(own).having("board") and night.host.id not in await rated(scene)


async def test_a_request_that_has_lapsed_cannot_be_agreed_to(scene, night):
    own, _, (rival, *_) = table_of(night, night.host)
    await cut(night, night.host, "score")
    question = await night.slash(rival, "stop", own)
    await scene.wait(121)
    assert "goes on" in (await scene.press(rival, "agree", on=question)).text


async def test_a_host_whose_rival_is_away_must_play_on(scene):
    night = SceneNight(scene, 2)
    await night.begin(turn_timer=100)
    (thread,) = night.threads()
    await night.play_until_it_counts(thread)
    state = lambda: scene.bot.app.tables.in_channel(thread.id).state  # noqa: E731
    while len(state().present) == 2:
        if public(thread).to_move == night.host.id:
            await night.play(thread, until=lambda: public(thread).to_move != night.host.id)
        await scene.wait(101)
    await cut(night, night.host, "score")
    assert state().present == [state().seat_of(night.host.id)] and not await rated(scene)


async def test_a_moderator_with_no_seat_ends_a_stopped_nights_last_table(scene, night):
    await cut(night, night.host, "stop")
    own, other, _ = table_of(night, night.host)
    stopped = f"stopped by <@{night.host.id}>"
    assert stopped in night.standings.text and stopped in public(own).having("flip")[0].text
    assert f"{stopped}. No round follows" in public(other).the("review").text
    assert "ends when its last table" in (await night.press(night.people[2], "leave")).text
    await cut(night, scene.world.new_person("Outsider", permissions=NEEDED | MANAGE_MESSAGES), "stop")
    assert len(night.points(night.trophies[0])) == 5 and stopped in night.standings.text


@pytest.mark.parametrize("how", ["leave", "forget"])
@pytest.mark.parametrize("size", [2, 4])
async def test_whoever_is_left_alone_in_the_hourglass_gets_six_points_and_no_rating(scene, size, how):
    night = SceneNight(scene, size)
    await night.begin()
    (thread,), (stays, *leavers) = night.threads(), night.people
    for leaver in leavers:
        answer = await night.slash(leaver, how, thread)
        if how == "forget":
            await scene.press(leaver, "forget", on=answer)
    assert night.points() == {stays: 6} | dict.fromkeys(leavers * (how == "leave"), 0)
    assert "Joining next round" not in night.standings.text and not await rated(scene)
    assert f"<@{stays.id}>\xa0**+6**" in public(thread).messages[-1].text
    assert "6 points for the night" in scene.dms(stays)[-1].text


async def test_so_does_someone_whose_rival_leaves_while_their_thread_is_awaited(scene):
    night = SceneNight(scene, 2)
    scene.discord.fail("start_thread", 429, retry_after=100)
    await night.begin()
    await night.press(night.people[1], "leave")
    assert night.points() == {night.host: 6} and "After round 1" in night.standings.text
    await scene.wait(101)
    assert not night.threads()


async def test_the_standings_explain_a_walkover_that_had_no_game(scene):
    night = SceneNight(scene, 5)
    scene.discord.fail("start_thread", 429, retry_after=1000, times=2)
    await night.begin()
    pair = re.findall(r"<@(\d+)>", night.standings.text)[3:]
    stays, leaver = (night.by_id[int(each)] for each in pair)
    await night.press(leaver, "leave")
    assert f"Everyone else left, so <@{stays.id}>" in night.standings.text
    await cut(night, night.people[leaver is night.host], "stop")
    assert night.points() == {stays: 6} and not night.trophies


async def test_a_moderator_who_has_left_their_game_has_it_scored_and_still_loses(scene):
    night = SceneNight(scene, 3)
    night.people[1] = moderator = scene.world.new_person("Mod", permissions=NEEDED | MANAGE_MESSAGES)
    night.by_id[moderator.id] = moderator
    await night.begin(turn_timer=600)
    await night.play_until_it_counts(thread := night.threads()[0])
    await scene.press(moderator, "quit", on=await night.slash(moderator, "leave", thread))
    await scene.wait(5)
    assert "goes on" not in await cut(night, moderator, "score")
    assert night.points()[moderator] == 0 and len(await rated(scene)) == 3


async def test_five_people_never_have_the_same_table_twice_running(scene):
    night = SceneNight(scene, 5)
    await night.begin(rounds=4, turn_timer=600)
    before = []
    for number in range(1, 5):
        tables = [set(night.seated(thread)) for thread in night.threads(number)]
        assert len(tables) == 2 and not any(table in before for table in tables)
        before = tables
        await night.cut_round()
        await scene.wait(60)
