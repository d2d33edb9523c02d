"""What the others see when someone leaves at an awkward moment."""

from harness.reading import token_in


async def test_the_hourglass_says_who_left_and_who_hosts(sim):
    ala, bartek = sim.members[:2]
    await sim.hourglass(3)
    await sim.leave(ala)
    shown = sim.table.the("card").text
    assert f"🚪 <@{ala.id}> left" in shown
    assert f"👑 <@{bartek.id}> hosts" in shown


async def test_a_miss_is_covered_even_if_the_last_person_present_leaves(sim):
    ala = sim.members[0]
    await sim.begin(3, roll="blue grey")
    while len(sim.state.present) > 1:
        if sim.mover is ala:
            await sim.flip("red")
            await sim.reveal()
        else:
            await sim.wait(60)
    await sim.flip("red")
    await sim.leave(ala)
    await sim.reveal()
    assert "Nobody is here" in sim.table.panel.text
    assert not any(map(token_in, sim.table.pool))
