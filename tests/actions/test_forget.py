"""/pstro forget where it meets a running game, an outage, or another request."""

import asyncio
from math import inf

import pytest

from harness.loopback_scene import public, until
from harness.night import SceneNight


def files_holding(scene, *numbers):
    forms = [form for number in numbers for form in (str(number).encode(), number.to_bytes(8))]
    files = scene.settings.database.parent.iterdir()
    return [file.name for file in files if any(form in file.read_bytes() for form in forms)]


async def forget(scene, member):
    question = await scene.slash(member, "forget")
    await scene.press(member, "forget", on=question)
    return question.text


@pytest.mark.parametrize("outage", [False, True])
@pytest.mark.parametrize("phase", ["hourglass", "begin"])
async def test_their_dms_id_goes_while_the_others_play_on(scene, phase, outage):
    await getattr(scene, phase)(3, variant="easy")
    celina = scene.members[2]
    dm = scene.world.dm(celina.id)
    assert files_holding(scene, dm.id)
    if outage:
        scene.discord.fail("edit|delete|token_delete", 503, times=inf, holding="")
    assert "nothing stored" in await forget(scene, celina)
    assert files_holding(scene, dm.id, celina.id) == []
    scene.discord.faults.clear()
    await scene.wait(101)
    assert not dm.messages
    await scene.play()
    assert files_holding(scene, dm.id, celina.id) == []


@pytest.mark.parametrize("command", ["start", "daily", "learn"])
async def test_their_dms_id_goes_with_a_game_in_it_that_discord_has_yet_to_close(scene, ala, command):
    await ala.slash(command)
    scene.discord.fail("edit|delete", 503, times=inf)
    assert "nothing stored" in await forget(scene, ala.person)
    assert files_holding(scene, ala.dm.id, ala.id) == []
    scene.discord.faults.clear()
    await scene.wait(21)
    assert not scene.cards_in_sight()
    assert files_holding(scene, ala.dm.id, ala.id) == []


@pytest.mark.parametrize("forget_first", [False, True])
async def test_it_comes_wholly_before_or_after_a_daily_deal(scene, ala, forget_first):
    question = await scene.slash(ala.person, "forget")
    requests = [
        lambda: scene.discord.slash(ala.person, ala.dm, "daily"),
        lambda: scene.discord.click(ala.person, question, question.button("forget")),
    ]
    for interaction in [await request() for request in requests[:: -1 if forget_first else 1]]:
        await scene.outcome(interaction)
    tries = await scene.database.read("SELECT user_id FROM daily_tries")
    assert (bool(ala.state), tries) == ((True, [(ala.id,)]) if forget_first else (False, []))


@pytest.mark.parametrize("command", ["start", "night", "learn"])
async def test_it_waits_for_whatever_else_the_person_is_opening(scene, command):
    ala = scene.members[0]
    question = await scene.slash(ala, "forget")
    opening = await scene.discord.slash(ala, scene.room, command)
    for interaction in (opening, await scene.discord.click(ala, question, question.button("forget"))):
        await scene.outcome(interaction)
    assert "nothing stored" in question.text
    assert files_holding(scene, ala.id) == []


async def test_it_waits_for_their_joining_a_night(scene):
    night = SceneNight(scene, 2)
    await night.lobby(1)
    guest = night.people[1]
    question = await night.slash(guest, "forget")
    joining = await night.click(guest, "join")
    for interaction in (joining, await scene.discord.click(guest, question, question.button("forget"))):
        await scene.outcome(interaction)
    assert files_holding(scene, guest.id) == []


async def test_a_rivals_rematch_that_is_opening_does_not_keep_their_wins(scene):
    ala, bartek, celina = scene.members[:3]
    await scene.begin()
    await scene.until_it_counts()
    await scene.leave(ala)
    result, question, gate = scene.table.the("rematch"), await scene.slash(bartek, "forget"), asyncio.Event()
    await scene.slash(celina, "start")  # so that the rematch needs a thread
    slow = scene.discord.fail("start_thread", gate=gate)
    await scene.discord.click(ala, result, result.button("rematch"))
    await until(lambda: slow.hits)
    await scene.discord.click(bartek, question, question.button("forget"))
    await until(lambda: "nothing stored" in question.text)
    gate.set()
    await scene.settle()
    assert [len(public(room).having("join")) for room in scene.world.rooms.values() if room.is_thread] == [1]
    assert files_holding(scene, bartek.id) == []
