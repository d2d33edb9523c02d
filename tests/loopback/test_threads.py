"""A table in a thread of its own."""

import pytest

from harness.loopback.world import CREATE_THREADS, NEEDED, SEND, SEND_IN_THREADS
from harness.rig import assert_tidy_result, public

MANAGE_SERVER = 1 << 5


def threads(rig):
    return [room for room in rig.world.rooms.values() if room.is_thread]


async def everyone_goes_away(rig):
    await rig.begin()
    await rig.wait(4 * 61)
    assert "Nobody is here" in rig.table.panel.text


@pytest.mark.parametrize("why", ["option", "default", "busy", "announcements", "threads only"])
async def test_a_whole_game_in_a_thread(rig, why):
    ala, bartek = rig.members[:2]
    if why == "default":
        await rig.slash(rig.world.new_person("Owner", permissions=MANAGE_SERVER), "settings", thread=True)
    elif why == "busy":
        await rig.slash(rig.members[2], "start")
    elif why == "announcements":
        rig.room = rig.world.new_room(type=5)
        await rig.restart()
    elif why == "threads only":
        rig.room.permissions &= ~SEND
    asked = {} if why in ("default", "busy") else {"thread": True}
    assert await rig.slash(ala, "start", variant="easy", **asked) is None
    (thread,), signpost = threads(rig), rig.table.messages[-1]
    assert (f"<#{thread.id}>" in signpost.text, signpost.pings) == (True, [])
    assert (thread.parent_id, thread.type) == (rig.room.id, 10 if why == "announcements" else 11)
    rig.room = thread
    await rig.press(bartek, "join")
    await rig.press(ala, "begin")
    await rig.wait(100)
    await rig.play()
    assert_tidy_result(rig)
    await rig.press(ala, "rematch")
    assert (len(rig.table.having("join")), threads(rig)) == (1, [thread])


async def test_thread_false_overrides_the_servers_default(rig):
    await rig.slash(rig.world.new_person("Owner", permissions=MANAGE_SERVER), "settings", thread=True)
    await rig.lobby(thread=False)
    assert not threads(rig)


async def test_two_starts_at_once_give_a_table_here_and_one_in_a_thread(rig):
    for interaction in [await rig.discord.slash(member, rig.room, "start") for member in rig.members[:2]]:
        assert await rig.outcome(interaction) is None
    assert [len(public(room).having("join")) for room in (rig.room, *threads(rig))] == [1, 1]


NO_THREAD = {
    "Create Public Threads": CREATE_THREADS,
    "Send Messages in Threads": SEND_IN_THREADS,
    "as many open threads": (400, 160006),
    "as many open threads as": (400, 160007),
    "does not let me": (400, 200001),
}


def forbid_threads(rig, cause):
    how = NO_THREAD[cause]
    if isinstance(how, tuple):
        rig.discord.fail("start_thread", *how, times=100)
    else:
        rig.room.permissions &= ~how


@pytest.mark.parametrize("cause", NO_THREAD)
async def test_with_no_thread_the_game_opens_here_and_the_cause_is_named(rig, cause):
    forbid_threads(rig, cause)
    assert cause in (await rig.slash(rig.members[0], "start", thread=True)).text
    assert (len(rig.table.having("join")), threads(rig)) == (1, [])
    busy = (await rig.slash(rig.members[1], "start")).text
    assert ("already a game" in busy, cause in busy) == (True, True)


@pytest.mark.parametrize("cause", ["Create Public Threads", "as many open threads"])
async def test_a_game_that_everyone_has_left_waiting_gives_way_if_there_is_no_thread(rig, cause):
    await everyone_goes_away(rig)
    forbid_threads(rig, cause)
    assert await rig.slash(rig.members[2], "start") is None
    closed, lobby = rig.table.messages
    assert ("Nobody came back" in closed.text, bool(lobby.buttons("join"))) == (True, True)


@pytest.mark.parametrize("outage", [False, True])
async def test_it_keeps_its_channel_if_a_thread_can_be_had_now_or_later(rig, outage):
    await everyone_goes_away(rig)
    rig.discord.fail("start_thread", 503, times=outage)
    answer = await rig.slash(rig.members[2], "start")
    assert "not taking my messages" in answer.text if outage else len(threads(rig)) == 1
    assert await rig.press(rig.members[0], "back") is None


async def test_a_busy_thread_opens_no_other(rig):
    rig.room = rig.world.new_room(type=11, permissions=NEEDED | CREATE_THREADS)
    await rig.lobby(thread=True)
    assert "already a game" in (await rig.slash(rig.members[2], "start")).text
    assert "start_thread" not in rig.calls()
