"""A table in a thread of its own."""

import pytest

from harness.loopback.world import CREATE_THREADS, MANAGE_SERVER, NEEDED, SEND, SEND_IN_THREADS
from harness.loopback_scene import assert_tidy_result, public


def threads(scene):
    return [room for room in scene.world.rooms.values() if room.is_thread]


async def everyone_goes_away(scene):
    await scene.begin()
    await scene.wait(4 * 61)
    assert "Nobody is here" in scene.table.panel.text


@pytest.mark.parametrize("why", ["option", "default", "busy", "announcements", "threads only"])
async def test_a_whole_game_in_a_thread(scene, why):
    ala, bartek = scene.members[:2]
    if why == "default":
        await scene.slash(scene.world.new_person("Owner", permissions=MANAGE_SERVER), "settings", thread=True)
    elif why == "busy":
        await scene.slash(scene.members[2], "start")
    elif why == "announcements":
        scene.room = scene.world.new_room(type=5)
        await scene.restart()
    elif why == "threads only":
        scene.room.permissions &= ~SEND
    asked = {} if why in ("default", "busy") else {"thread": True}
    assert await scene.slash(ala, "start", variant="easy", **asked) is None
    (thread,), signpost = threads(scene), scene.table.messages[-1]
    assert (f"<#{thread.id}>" in signpost.text, signpost.pings) == (True, [])
    assert (thread.parent_id, thread.type) == (scene.room.id, 10 if why == "announcements" else 11)
    scene.room = thread
    await scene.press(bartek, "join")
    await scene.press(ala, "begin")
    await scene.wait(100)
    await scene.play()
    assert_tidy_result(scene)
    await scene.press(ala, "rematch")
    assert (len(scene.table.having("join")), threads(scene)) == (1, [thread])


async def test_thread_false_overrides_the_servers_default(scene):
    await scene.slash(scene.world.new_person("Owner", permissions=MANAGE_SERVER), "settings", thread=True)
    await scene.lobby(thread=False)
    assert not threads(scene)


async def test_two_starts_at_once_give_a_table_here_and_one_in_a_thread(scene):
    for interaction in [
        await scene.discord.slash(member, scene.room, "start") for member in scene.members[:2]
    ]:
        assert await scene.outcome(interaction) is None
    assert [len(public(room).having("join")) for room in (scene.room, *threads(scene))] == [1, 1]


NO_THREAD = {
    "Create Public Threads": CREATE_THREADS,
    "Send Messages in Threads": SEND_IN_THREADS,
    "as many open threads": (400, 160006),
    "as many open threads as": (400, 160007),
    "does not let me": (400, 200001),
}


def forbid_threads(scene, cause):
    how = NO_THREAD[cause]
    if isinstance(how, tuple):
        scene.discord.fail("start_thread", *how, times=100)
    else:
        scene.room.permissions &= ~how


@pytest.mark.parametrize("cause", NO_THREAD)
async def test_with_no_thread_the_game_opens_here_and_the_cause_is_named(scene, cause):
    forbid_threads(scene, cause)
    assert cause in (await scene.slash(scene.members[0], "start", thread=True)).text
    assert (len(scene.table.having("join")), threads(scene)) == (1, [])
    busy = (await scene.slash(scene.members[1], "start")).text
    assert ("already a game" in busy, cause in busy) == (True, True)


@pytest.mark.parametrize("cause", ["Create Public Threads", "as many open threads"])
async def test_a_game_that_everyone_has_left_waiting_gives_way_if_there_is_no_thread(scene, cause):
    await everyone_goes_away(scene)
    forbid_threads(scene, cause)
    assert await scene.slash(scene.members[2], "start") is None
    closed, lobby = scene.table.messages
    assert ("Nobody came back" in closed.text, bool(lobby.buttons("join"))) == (True, True)


@pytest.mark.parametrize("outage", [False, True])
async def test_it_keeps_its_channel_if_a_thread_can_be_had_now_or_later(scene, outage):
    await everyone_goes_away(scene)
    scene.discord.fail("start_thread", 503, times=outage)
    answer = await scene.slash(scene.members[2], "start")
    assert "not taking my messages" in answer.text if outage else len(threads(scene)) == 1
    assert await scene.press(scene.members[0], "back") is None


async def test_a_busy_thread_opens_no_other(scene):
    scene.room = scene.world.new_room(type=11, permissions=NEEDED | CREATE_THREADS)
    await scene.lobby(thread=True)
    assert "already a game" in (await scene.slash(scene.members[2], "start")).text
    assert "start_thread" not in scene.calls()
