"""What the others see when someone leaves at an awkward moment."""


async def test_the_hourglass_says_who_left_and_who_hosts(club):
    ala, bartek = club.members[:2]
    await club.hourglass(3)
    await club.leave(ala)
    shown = club.table.the("ready").text
    assert f"🚪 <@{ala.id}> left" in shown
    assert f"👑 <@{bartek.id}> hosts" in shown
