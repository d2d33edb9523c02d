"""A night that is announced with `starts_in`."""

import sqlite3
from contextlib import closing
from math import inf

import pytest

from bot.storage.files import back_up
from harness.loopback import payloads
from harness.loopback.world import EVERYTHING, NEEDED, SEND, VIEW
from harness.loopback_scene import break_storage, public, until
from harness.night import SceneNight
from tests.locales import in_each_language
from tests.storage.restores import put_back, take_backup

MANAGE_MESSAGES = 1 << 13
HOUR = 3600


@pytest.fixture
async def night(scene):
    """Announced for two hours from now. The second and third of its four people want a reminder."""
    night = SceneNight(scene, 4)
    night.starts_at, night.rung = scene.time + 2 * HOUR, []
    assert await night.slash(night.host, "night", starts_in="2h", variant="easy") is None
    for person in night.people[1:3]:
        await night.press(person, "remind")
    night.called = [person.id for person in night.people[1:3]]
    scene.world.on_write = lambda m: night.rung.append(m.pings) if m.rings and m.writes == 1 else None
    return night


def is_open(night):
    return night.shows("**Players: ")


async def test_it_invites_then_opens_at_the_bottom_and_calls_only_those_who_asked(scene, night):
    invitation, undecided = night.standings, night.people[3]
    assert f"<t:{night.starts_at:.0f}:F>" in invitation.text and "2 people want" in invitation.text
    assert invitation.buttons()[0]["custom_id"] == "pstro:0:night:1:remind"
    assert "will mention you" in (await night.press(undecided, "remind")).text
    assert "will not remind" in (await night.press(undecided, "remind")).text
    await scene.slash(scene.members[0], "start", thread=True)  # the channel moves on
    night.rung.clear()
    await scene.wait(night.starts_at - 1 - scene.time)
    assert not is_open(night) and "open_dm" not in scene.calls()[scene.calls().index("start_thread") + 5 :]
    await scene.wait(2)
    lobby, call = list(scene.room.messages.values())[-2:]
    assert (
        lobby is night.standings
        and "Players: 0 of 24" in lobby.text
        and invitation not in scene.table.messages
    )
    assert night.rung == [night.called] and call.content
    await scene.restart(crash=True)
    assert "is open now" in (await scene.send_click(undecided, lobby, "pstro:0:night:1:remind")).text
    assert night.rung == [night.called]


async def test_it_goes_ahead_without_its_host(scene, night):
    await scene.wait(2 * HOUR)
    first, second, third = night.people[1:]
    for person, verb in ((third, "join"), (third, "leave"), (first, "join"), (second, "join")):
        assert await night.press(person, verb) is None
    assert "Only the host" in (await night.press(second, "begin")).text
    await night.press(first, "begin")
    assert set(night.seated(night.threads()[0])) == {first, second} and scene.table.messages == [
        night.standings
    ]


@pytest.mark.parametrize("verbs", [["join", "begin"], ["begin"]])
async def test_a_host_who_comes_leads_it(scene, night, verbs):
    await scene.wait(2 * HOUR)
    await night.press(night.people[1], "join")
    for verb in verbs:
        assert await night.press(night.host, verb) is None
    assert f"<@{night.host.id}> 👑" in night.standings.text and len(night.cards()) == 2


async def test_with_nobody_to_call_its_lobby_rings_and_closes_when_nobody_comes(scene, night):
    await night.press(night.people[1], "remind")
    assert "will not remind" in (await night.slash(night.people[2], "leave")).text
    await scene.wait(2 * HOUR)
    assert night.rung == [[]] and scene.table.messages == [night.standings]
    await scene.wait(901)
    assert "in time" in night.standings.text and not list(scene.bot.app.nights)


async def test_it_blocks_nothing_and_opens_when_a_running_night_ends(scene, night):
    await scene.wait(2 * HOUR - 60)
    other = SceneNight(scene, 2)
    await other.begin(rounds=1, turn_timer=600)
    await scene.lobby(1)
    await scene.wait(120)
    assert night.shows("as soon as the other game night") and night.called not in night.rung
    await scene.restart(down_for=2 * HOUR, crash=True)
    await other.cut_round()
    end, lobby, call = scene.table.messages[-3:]
    assert [end] == other.trophies and "Players: 0" in lobby.text and call.pings == night.called


@pytest.mark.parametrize("down", [False, True])
async def test_two_in_one_channel_open_one_after_the_other_in_order_of_time(scene, night, down):
    await night.slash(night.host, "night", starts_in="119m", rounds=5)
    await (scene.restart(down_for=2 * HOUR + 5) if down else scene.wait(2 * HOUR + 5))
    (lobby,) = [message for message in scene.table.messages if "Players" in message.text]
    assert "5 rounds" in lobby.text
    await scene.wait(901)
    assert scene.table.messages[-1].pings == night.called


@pytest.mark.parametrize("how", ["button", "command"])
@pytest.mark.parametrize("who", ["host", "moderator"])
async def test_its_host_or_a_moderator_can_cancel_it(scene, night, who, how):
    async def ask(person):
        return await (night.press(person, "cancel") if how == "button" else night.slash(person, "stop"))

    assert "Only whoever announced" in (await ask(night.people[1])).text
    person = (
        night.host if who == "host" else scene.world.new_person("Mod", permissions=NEEDED | MANAGE_MESSAGES)
    )
    question = await ask(person)
    assert f"<t:{night.starts_at:.0f}:F>" in question.text and night.standings.buttons()
    assert "was cancelled" in (await night.press(person, "cancel", on=question) or question).text
    await scene.wait(3 * HOUR)
    assert f"cancelled by <@{person.id}>" in night.standings.text and not night.standings.buttons()
    assert not night.rung and await scene.database.read("SELECT * FROM nights") == []


@pytest.mark.parametrize(("late", "opens"), [(-HOUR, True), (HOUR - 5, True), (HOUR + 5, False)])
@pytest.mark.parametrize("trouble", ["down", "503", "locked"])
async def test_after_a_failure_it_opens_an_hour_late_at_most_or_says_that_it_was_missed(
    scene, night, trouble, late, opens
):
    if trouble == "down":
        await scene.restart(down_for=2 * HOUR + late, crash=True)
    else:
        await scene.wait(2 * HOUR + min(late, 0) - 10)
        if trouble == "503":
            scene.discord.fail("send|edit|token_edit", 503, times=inf)
        mend = await break_storage(scene, trouble) if trouble == "locked" else None
        await scene.wait(night.starts_at + late - 25 * opens - scene.time)
        scene.discord.faults.clear()
        if mend:
            await mend()
    await scene.wait(max(0, night.starts_at - scene.time) + 30)
    assert (is_open(night), night.shows("was missed")) == (opens, not opens)
    assert night.rung == [night.called] * opens and not night.shows("Remind me")


async def test_a_lobby_that_could_not_be_posted_gets_its_whole_time(scene, night):
    scene.discord.fail("send", 503, times=inf)
    await scene.wait(2 * HOUR + 1000)
    scene.discord.faults.clear()
    await scene.wait(800)
    assert is_open(night) and night.rung == [night.called]


@pytest.mark.parametrize("permission", [SEND, VIEW])
async def test_it_opens_by_itself_once_a_lost_permission_is_back(scene, night, permission):
    scene.room.permissions &= ~permission
    await scene.wait(2 * HOUR + 1000)
    assert "will mention you" in (await night.press(night.people[3], "remind")).text
    scene.room.permissions = EVERYTHING
    await scene.wait(65)
    assert night.rung == [[person.id for person in night.people[1:]]]
    await scene.wait(800)
    assert is_open(night)


@pytest.mark.parametrize("down", [False, True])
async def test_if_the_bot_may_not_post_the_invitation_itself_says_that_it_was_missed(scene, night, down):
    invitation = night.standings
    scene.room.permissions &= ~SEND
    await (scene.restart(down_for=4 * HOUR) if down else scene.wait(3 * HOUR))
    await scene.wait(65)
    assert "was missed" in invitation.text and not invitation.buttons()
    assert not list(scene.bot.app.nights) and scene.calls().count("send") < 70


async def test_until_its_lobby_can_be_posted_it_is_left_and_cancelled_as_before(scene, night):
    invitation = night.standings
    scene.room.permissions &= ~SEND
    await scene.wait(2 * HOUR + 100)
    assert "will not remind" in (await night.slash(night.people[1], "leave")).text
    assert "Only whoever announced" in (await night.press(night.people[2], "cancel")).text
    await night.press(night.host, "cancel", on=await night.press(night.host, "cancel"))
    await scene.wait(5)
    assert "cancelled by" in invitation.text and not invitation.buttons()


async def test_a_second_one_is_missed_with_the_first_if_the_bot_may_not_post(scene, night):
    await night.slash(night.host, "night", starts_in="121m")
    scene.room.permissions &= ~SEND
    await scene.wait(3 * HOUR + 130)
    assert ["was missed" in message.text for message in scene.table.messages] == [True, True]


async def test_a_lobby_that_someone_joined_before_its_call_came_is_not_missed(scene, night):
    scene.world.on_write = lambda m: "Players: 0" in m.text and scene.discord.fail("send", 503, times=4)
    await scene.wait(2 * HOUR)
    scene.world.on_write = lambda _: None
    await night.press(night.people[1], "join")
    await scene.restart(down_for=HOUR + 5)
    await night.press(night.people[1], "leave")
    assert is_open(night) and not night.shows("was missed")


async def test_a_lobby_that_people_were_called_to_was_not_missed(scene, night):
    await scene.wait(2 * HOUR + 5)
    await scene.restart(down_for=3 * HOUR, crash=True)
    await scene.wait(1000)
    assert "Nobody began" in night.standings.text and night.rung == [night.called]


async def test_it_waits_six_hours_at_most_for_another_night(scene, night):
    await scene.wait(2 * HOUR - 60)
    await SceneNight(scene, 2).begin(turn_timer=600)
    await scene.wait(120)
    await scene.restart(down_for=6 * HOUR - 120)
    assert not night.shows("was missed")
    await scene.wait(65)
    assert night.shows("was missed") and night.called not in night.rung


async def test_its_invitation_and_its_lobby_each_ring_once_however_often_they_are_posted(scene):
    night, rung = SceneNight(scene, 1), []
    scene.world.on_write = lambda m: rung.append("Players" in m.text) if m.rings and m.writes == 1 else None
    await night.slash(night.host, "night", starts_in="1h")
    for _ in ("invitation", "lobby"):
        await night.slash(night.host, "table")
        scene.world.delete(night.standings)
        await scene.restart(crash=True)
        await scene.wait(HOUR + 5)
    assert rung == [False, True]


async def test_a_call_that_was_deleted_does_not_ring_again(scene, night):
    await scene.wait(2 * HOUR + 1)
    scene.world.delete(scene.table.messages[-1])
    await scene.press(night.people[1], "forget", on=await night.slash(night.people[1], "forget"))
    assert night.rung == [night.called]


async def test_a_game_in_a_dm_does_not_hide_it_from_commands(scene, night):
    for person in night.people:
        await night.slash(person, "daily")
    assert "will not remind" in (await night.slash(night.people[1], "leave")).text
    assert "Cancel the game night" in (await night.slash(night.host, "stop")).text
    assert "our DM" in (await night.slash(night.people[3], "stop")).text


async def test_commands_reach_a_second_one_in_the_channel(scene, night):
    await night.slash(night.host, "night", starts_in="20d")
    await night.press(night.host, "remind", on=(second := scene.table.messages[-1]))
    assert "will not remind" in (await night.slash(night.host, "leave")).text
    scene.world.delete(second)
    await night.slash(night.host, "table")
    assert sorted("want" in message.text for message in scene.table.messages) == [False, True]


async def test_an_old_question_about_cancelling_does_not_stop_a_night_that_has_begun(scene, night):
    await scene.wait(2 * HOUR - 20)
    question = await night.press(night.host, "cancel")
    await scene.wait(30)
    await night.press(night.people[1], "join")
    await night.press(night.host, "begin")
    again = await night.press(night.host, "cancel", on=question) or question
    assert "scored as they stand" in again.text and not night.shows("stopped")


@pytest.mark.parametrize("hours", [1.5, 24])
async def test_nobody_is_called_too_late_to_a_lobby_that_was_never_seen(scene, night, hours):
    scene.discord.fail("send", 503, times=inf)
    await scene.wait(2 * HOUR + 5)
    scene.discord.faults.clear()
    await scene.restart(down_for=hours * HOUR, crash=True)
    await scene.wait(5)
    assert "was missed" in night.standings.text and not any(night.rung)


async def test_it_keeps_to_the_time_of_day_when_the_machine_sleeps(scene, night):
    scene.clock.time_of_day = lambda: scene.time + 1800
    await scene.wait(2 * HOUR - 1800 + 1)
    assert is_open(night)


async def test_a_deleted_invitation_comes_back_and_a_deleted_channel_ends_it(scene, night):
    scene.world.delete(night.standings)
    await night.slash(night.host, "table")
    assert "2 people want" in night.standings.text and not night.rung
    del scene.world.rooms[scene.room.id]
    await scene.discord.dispatch("CHANNEL_DELETE", payloads.channel(scene.room))
    await until(lambda: not list(scene.bot.app.nights))


@pytest.mark.parametrize("opened", [False, True])
@pytest.mark.parametrize("who", [0, 1], ids=["host", "guest"])
async def test_forget_leaves_the_id_in_no_file_and_the_night_goes_ahead(scene, night, who, opened):
    person, path = night.people[who], scene.settings.database
    await scene.wait(2 * HOUR * opened)
    back_up(path, copy := path.with_name(f"{path.name}.format-5.bak"))
    await scene.press(person, "forget", on=await night.slash(person, "forget"))
    assert not any(str(person.id).encode() in file.read_bytes() for file in path.parent.iterdir())
    assert not night.shows(str(person.id))
    with closing(sqlite3.connect(copy)) as connection:
        assert str(night.people[2].id) in connection.execute("SELECT snapshot FROM nights").fetchone()[0]
    await scene.wait(2 * HOUR * (not opened))
    assert is_open(night) and night.rung == [[each for each in night.called if opened or each != person.id]]


@pytest.mark.parametrize("old", ["readable", "lost"])
async def test_a_restore_keeps_it_only_if_it_is_known_not_to_have_been_cancelled(scene, night, old):
    backup = take_backup(scene)
    await night.press(night.people[3], "remind")
    await put_back(scene, backup, old)
    await scene.wait(2 * HOUR + 1)
    assert night.rung == ([[person.id for person in night.people[1:]]] if old == "readable" else [])
    assert night.shows("restored from an older backup") == (old == "lost")


async def test_a_server_has_five_at_most_even_if_they_are_asked_for_at_once(scene):
    night = SceneNight(scene, 7)
    asked = [
        await scene.discord.slash(p, scene.world.new_room(), "night", starts_in="1d") for p in night.people
    ]
    answers = [await scene.outcome(each) for each in asked]
    assert ["five announced" in answer.text for answer in answers if answer] == [True, True]
    assert await night.slash(night.host, "night") is None


@in_each_language
async def test_one_message_calls_fifty_and_the_next_person_is_told(scene, language):
    night = SceneNight(scene, 51)
    await night.slash(night.host, "night", starts_in="10m", language=language)
    answers = [await night.press(person, "remind") for person in night.people]
    assert "50 people at most" in answers[-1].text
    await scene.wait(600)
    assert public(scene.room).messages[-1].pings == [person.id for person in night.people[:50]]


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("30", "cannot tell"),
        ("<@&1> **x**", "cannot tell"),
        ("31d", "30 days"),
        ("0m", "1 minute"),
        ("9" * 59 + "d", "30 days"),
    ],
)
async def test_a_time_that_will_not_do_gets_a_private_sentence_with_an_example(scene, typed, why):
    answer = await scene.slash(scene.members[0], "night", starts_in=typed)
    assert why in answer.text and "`2d 6h`" in answer.text and "<@" not in answer.text
    assert not scene.table.messages


@pytest.mark.parametrize(
    ("locale", "typed", "offered"),
    [
        ("en-US", "", ["15 minutes", "30 minutes", "1 hour"]),
        ("pl", "", ["15 minut", "30 minut", "1 godzina"]),
        ("pl", "2h30", ["2 godziny 30 minut"]),
        ("en-US", "2", ["2 minutes", "2 hours", "2 days"]),
        ("en-US", "45", ["45 minutes", "1 day 21 hours"]),
        ("de", "bald", ["15 Minuten", "30 Minuten", "1 Stunde"]),
        ("uk", "2 год", ["2 години"]),
        ("ja", "すぐ", ["15 minutes", "30 minutes", "1 hour"]),
    ],
)
async def test_autocomplete_offers_choices_in_the_readers_language_that_work(sim, locale, typed, offered):
    ala = sim.members[0]
    sim.locales = {ala.id: locale}
    choices = await ala.autocomplete(sim.room, "pstro night", "starts_in", typed)
    assert [choice["name"] for choice in choices][:3] == offered
    assert await sim.slash(ala, "night", starts_in=choices[0]["value"]) is None
