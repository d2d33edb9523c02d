"""Only what the rules limit is exempt from the throttle."""

from bot.throttle import BURST
from harness.loopback_scene import until


async def flood(scene, member, *clicks):
    """Make 60 clicks at one instant, and return how many commits and refusals they caused."""
    before = scene.state.revision
    answers = [await scene.send_click(member, *clicks[number % len(clicks)]) for number in range(60)]
    refused = sum(answer is not None and "a lot at once" in answer.text for answer in answers)
    return scene.state.revision - before, refused


async def test_aiming_a_multi_and_cancelling_is_limited_and_placing_it_is_not(scene):
    ala = scene.members[0]
    await scene.lobby()
    await scene.press(ala, "helper")
    await scene.press(ala, "begin")
    await scene.get_ready(2)
    (board,) = scene.dms(ala)
    commits, refused = await flood(scene, ala, (board, "pstro:1:multi"), (board, "pstro:1:cancel"))
    assert 0 < commits <= BURST
    assert refused == 30 - commits / 2  # every other aim. A Cancel with nothing to cancel is a mis-tap.
    assert await scene.send_click(ala, board, "pstro:1:multi:0") is None
    assert board.faces("field")[0] == "🌈"


async def test_adding_and_removing_a_computer_is_limited(scene):
    await scene.lobby(1)
    lobby = scene.table.the("join")
    commits, _ = await flood(
        scene, scene.members[0], (lobby, "pstro:1:computer:easy"), (lobby, "pstro:1:dismiss")
    )
    assert 0 < commits <= BURST


async def test_ready_is_limited_while_it_only_shows_the_card(scene):
    ala = scene.members[0]
    scene.world.dm(ala.id).closed = True
    await scene.use_art(False)  # with it, each refused card would be tried again in plain emoji
    await scene.hourglass()
    hourglass = scene.table.the("card")
    scene.discord.fail("callback", 400, 50035, times=1000, holding="Your secret card")
    for _ in range(60):
        await scene.discord.click(ala, hourglass, "pstro:1:ready")  # as older releases posted it
    await until(lambda: sum("a lot at once" in str(call.body) for call in scene.discord.calls) >= 60 - BURST)
    await scene.settle()
    assert (
        sum("card.png" in str(call.body) for call in scene.discord.calls if call.route == "callback") <= BURST
    )


async def test_asking_to_stop_is_limited_and_leaving_is_not(scene):
    await scene.begin(3)
    answers = [(await scene.slash(scene.members[0], "stop")).text for _ in range(BURST + 1)]
    assert "Stop this game" in answers[0] and "a lot at once" in answers[-1]
    assert "You have left" in (await scene.leave(scene.members[0])).text
