"""`pstro check --channel`, and `/pstro check`."""

import asyncio
from dataclasses import replace
from math import inf
from signal import SIGINT, SIGTERM

import pytest

from bot.host.problems import Problem
from bot.host.rehearsing import read_channel_id
from harness.loopback.world import (
    ATTACH,
    CREATE_THREADS,
    EVERYTHING,
    MANAGE_SERVER,
    SEND,
    SEND_IN_THREADS,
    VIEW,
)
from harness.loopback_scene import until
from harness.process import Party

STEPS = ["pool", "panel", "card", "result", "standings", "art", "thread"]


@pytest.fixture
def owner(scene):
    return scene.world.new_person("Owner", permissions=MANAGE_SERVER)


def left_behind(world):
    """The public messages that stand anywhere, and the threads that are open."""
    rooms = world.rooms.values()
    messages = [message for room in rooms for message in room.messages.values() if not message.private]
    return messages + [room for room in rooms if room.owner == world.application_id and not room.archived]


def lines_of(report):
    """The mark and the words of each step, from the private report."""
    lines = (line.split("**") for line in report.text.splitlines()[1:])
    return {step: (mark.strip(), detail) for mark, step, detail in lines}


async def test_it_rehearses_beside_a_running_game_and_leaves_nothing(host):
    await host.start()
    world, party = host.discord.world, Party(host.discord, 1, variant="easy", turn_timer=600)
    await party.play(until=lambda: party.table.having("board"))
    await until(
        lambda: not any("card.png" in dm[0].files for dm in party.dms()) and len(party.table.messages) == 2
    )
    await until(
        lambda: not host.read("SELECT id FROM games WHERE json_extract(snapshot, '$.game.step') = 'reveal'")
    )
    before, games, written = left_behind(world), host.read("SELECT * FROM games"), []
    world.on_write = lambda m: written.append((m, len(m.buttons("flip")), m.files, m.buttons(enabled=True)))
    link = f"https://discord.com/channels/{party.room.guild_id}/{party.room.id}"
    status, output = await host.run("check", "--channel", link)
    rehearsed = [each for each in written if each[0] not in before]

    assert status == 0 and [line.split(":")[0] for line in output.splitlines()[-7:]] == [
        f"ok    {s}" for s in STEPS
    ]
    assert sum({message: flips for message, flips, *_ in rehearsed}.values()) == 52
    assert [files for message, _, files, _ in rehearsed if message.buttons("field")] == [[], ["card.png"], []]
    assert ["result.png"] in [files for _, _, files, _ in rehearsed]
    assert any(message.text.count("<@") == 48 for message, *_ in rehearsed)
    assert not any(message.rings or live for message, _, _, live in rehearsed)
    assert left_behind(world) == before and host.read("SELECT * FROM games") == games
    assert host.discord.identifies == 1 and not world.violations
    await party.play()


async def test_a_refusal_gives_its_code_its_remedy_and_status_1(host):
    room = host.discord.world.new_room(permissions=EVERYTHING & ~ATTACH)
    status, output = await host.run("check", "--channel", f"<#{room.id}>")
    failed = [line for line in output.splitlines() if line.startswith("FAIL")]
    assert status == 1 and [line.split()[1] for line in failed] == ["card:", "result:"]
    assert all("50013" in line and "Attach Files" in line for line in failed)
    assert not left_behind(host.discord.world) and not host.database.exists()


async def test_a_channel_that_cannot_be_used_gets_one_sentence(host):
    world = host.discord.world
    hidden, forum = world.new_room(permissions=EVERYTHING & ~VIEW), world.new_room(type=15)
    for channel, cause in (
        (hidden.id, "cannot see"),
        (forum.id, "a forum"),
        (12345, "no channel with that id"),
    ):
        status, output = await host.run("check", "--channel", str(channel))
        (failed,) = [line for line in output.splitlines() if line.startswith("FAIL")]
        assert status == 1 and cause in failed and "pool" not in output
    status, output = await host.run("check", "--channel", "#games")
    assert status == 1 and len(output.splitlines()) == 1 and "number" in output
    status, output = await host.run("check", "--channel", "1", DISCORD_TOKEN="wrong")
    assert status == 1 and output.splitlines()[-1].startswith("skip  channel")


async def interrupt(host, route, number):
    """Signal a rehearsal while Discord has done a request and holds back its answer."""
    room = host.discord.world.new_room()
    held = host.discord.fail(route, gate=asyncio.Event(), after=True)
    with host.log.open("ab") as log:
        process = await host._launch(("check", "--channel", str(room.id)), host.environment, log.fileno())
    await until(lambda: held.hits and left_behind(host.discord.world))
    process.send_signal(number)
    await until(lambda: "Stopping after this step" in host.log.read_text())
    return process, held.gate


@pytest.mark.parametrize(("route", "number"), [("send", SIGINT), ("edit", SIGTERM), ("start_thread", SIGINT)])
async def test_a_rehearsal_that_is_interrupted_ends_its_step_and_leaves_nothing(host, route, number):
    process, gate = await interrupt(host, route, number)
    gate.set()
    assert await process.wait() == 128 + number and not left_behind(host.discord.world)
    last = host.log.read_text().splitlines()[-1]
    assert last.startswith("ok    thread" if route == "start_thread" else "ok    pool")


async def test_a_second_interruption_cuts_the_step_short_and_tidies_what_it_can(host):
    process, gate = await interrupt(host, "edit", SIGINT)
    process.send_signal(SIGINT)
    assert await process.wait() == 130
    gate.set()
    assert not left_behind(host.discord.world) and "Traceback" not in host.log.read_text()


async def test_a_bot_that_is_stopped_ends_the_rehearsal_after_its_step(scene, owner):
    held = scene.discord.fail("send", gate=asyncio.Event(), after=True)
    asked = await scene.discord.slash(owner, scene.room, "check")
    await until(lambda: held.hits)
    stopping = asyncio.create_task(scene.bot.app.shut_down())
    await until(lambda: scene.bot.app.services.shutting_down)
    held.gate.set()
    await stopping
    assert "restarting" in asked.private[-1].text and "start_thread" not in scene.calls()
    assert not left_behind(scene.world)


@pytest.mark.parametrize(
    "typed",
    [
        "22",
        " '22'\n",
        "<#22>",
        "#22",
        "https://discord.com/channels/11/22",
        "https://discord.com/channels/11/22/",
        "<https://ptb.discord.com/channels/11/22/33>",
        "https://discordapp.com/channels/11/22?x=1",
        "discord.com/channels/11/22",
    ],
)
def test_a_channel_is_read_as_people_copy_it(typed):
    assert read_channel_id(typed) == 22


@pytest.mark.parametrize(
    "typed",
    ["", "games", "0", "-5", "2.2", "٢٢", "9" * 19, "<@22>", "https://discord.com/channels/11", "11/22"],
)
def test_anything_else_is_refused(typed):
    with pytest.raises(Problem, match="Copy Link"):
        read_channel_id(typed)


@pytest.mark.parametrize("kind", [0, 5, 2, 11])
async def test_the_command_reports_privately_wherever_it_is_typed(scene, owner, kind):
    scene.room = scene.world.new_room(type=kind)
    report = await scene.slash(owner, "check")
    marks = {step: mark for step, (mark, _) in lines_of(report).items()}
    assert marks == dict.fromkeys(STEPS, "✅") | ({} if kind in (0, 5) else {"thread": "➖"})
    assert "ready to play" in report.text and not left_behind(scene.world)
    assert [room.type for room in scene.world.rooms.values() if room.archived] == {0: [11], 5: [10]}.get(
        kind, []
    )
    assert await scene.database.read("SELECT id FROM games UNION SELECT id FROM nights") == []


@pytest.mark.parametrize(
    ("trouble", "refused", "words"),
    [
        (SEND, STEPS[:6], ["50013", "Send Messages"]),
        (CREATE_THREADS, ["thread"], ["50013", "Create Public Threads"]),
        (SEND_IN_THREADS, ["thread"], ["50013", "Send Messages in Threads"]),
        (("edit", 400, 50035, "card.png"), ["card"], ["50035", "fault in Pstro"]),
        (("send", 403, 400001, "result.png"), ["result"], ["400001", "text in their place"]),
        (("send", 400, 200000, "result.png"), ["result"], ["200000", "AutoMod"]),
        (("edit", 400, 987654, ":board"), ["panel"], ["987654", "permissions"]),
        (("start_thread", 400, 160006, ""), ["thread"], ["160006", "Close a few"]),
        (("get_channel|send", 503, 0, ""), STEPS, ["503", "Try again later"]),
    ],
    ids=str,
)
async def test_each_refusal_is_named_and_the_other_steps_go_on(scene, owner, trouble, refused, words):
    if isinstance(trouble, int):
        scene.room.permissions &= ~trouble
    else:
        scene.discord.fail(*trouble[:3], holding=trouble[3], times=inf)
    report = await scene.slash(owner, "check")
    failed = {step: detail for step, (mark, detail) in lines_of(report).items() if mark == "❌"}
    assert list(failed) == refused and all(word in detail for word in words for detail in failed.values())
    assert "refused something" in report.text and not left_behind(scene.world)


@pytest.mark.parametrize("route", ["send", "delete", "start_thread"])
async def test_an_answer_that_is_lost_leaves_nothing_behind(scene, owner, route):
    scene.discord.fail(route, 503, after=True)
    report = await scene.slash(owner, "check")
    assert report.text.count("❌") == (route == "start_thread") and not left_behind(scene.world)


async def test_a_message_that_cannot_be_deleted_is_a_refusal(scene, owner):
    scene.discord.fail("delete", 403, 50013)
    assert lines_of(await scene.slash(owner, "check"))["pool"][0] == "❌"


async def test_it_is_for_managers_on_a_server_and_is_throttled_for_the_whole_server(scene, owner, ala):
    assert "Manage Server" in (await scene.slash(ala.person, "check")).text
    assert "only in a server" in (await ala.slash("check")).text
    assert "send" not in scene.calls()
    answers = []
    for number in range(4):
        answers.append((await scene.slash(replace(owner, id=owner.id + number), "check")).text)
        await scene.wait(2)
    assert ["only just been checked" in text for text in answers] == [False] * 3 + [True]
    await scene.wait(30)
    assert "Można tu grać" in (await scene.slash(replace(owner, locale="pl"), "check")).text


async def test_two_at_once_rehearse_once(scene, owner):
    asked = [await scene.discord.slash(owner, scene.room, "check") for _ in range(2)]
    first, second = [(await scene.outcome(each)).text for each in asked]
    assert "ready to play" in first and "only just been checked" in second


@pytest.mark.parametrize("why", ["private thread", "no bot"])
async def test_where_the_bot_is_not_it_says_how_to_add_it(scene, owner, why):
    if why == "no bot":
        scene.room = scene.world.new_room(guild_id=scene.discord.new_guild())
        scene.world.botless.add(scene.room.guild_id)
    else:
        scene.room = scene.world.new_room(type=12, bot_is_member=False)
    assert ("scope=bot" if why == "no bot" else "mention it") in (await scene.slash(owner, "check")).text


async def test_simcord_takes_every_screen_too_and_its_line_about_the_thread_is_deleted(sim):
    sim.env.backend.get_guild(sim.guild.id).owner_id = sim.members[0].id
    assert (await sim.slash(sim.members[0], "check")).text.count("✅") == len(STEPS)
    assert not sim.table.messages


async def test_every_emoji_is_rehearsed_and_a_refusal_of_one_is_reported(scene, owner):
    since = len(scene.discord.calls)
    assert lines_of(await scene.slash(owner, "check"))["art"][0] == "✅"
    sent = str([call.body for call in scene.discord.calls[since:]])
    assert all(str(emoji_id) in sent for emoji_id in scene.world.emojis)
    await scene.wait(60)
    scene.world.emojis.popitem()
    lines = lines_of(await scene.slash(owner, "check"))
    assert lines["art"][0] == "❌" and "50035" in lines["art"][1] and lines["pool"][0] == "✅"
