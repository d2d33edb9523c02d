"""What the others see when someone leaves at an awkward moment."""

from harness.reading import token_in


async def test_the_hourglass_says_who_left_and_who_hosts(club):
    ala, bartek = club.members[:2]
    await club.hourglass(3)
    await club.leave(ala)
    shown = club.table.the("ready").text
    assert f"🚪 <@{ala.id}> left" in shown
    assert f"👑 <@{bartek.id}> hosts" in shown


async def test_a_miss_is_covered_even_if_the_last_person_present_leaves(club):
    ala = club.members[0]
    await club.begin(3, roll="blue grey")
    while len(club.state.present) > 1:
        if club.mover is ala:
            await club.flip("red")
            await club.reveal()
        else:
            await club.wait(60)
    await club.flip("red")
    await club.leave(ala)
    await club.reveal()
    assert "Nobody is here" in club.table.panel.text
    assert not any(map(token_in, club.table.pool))
