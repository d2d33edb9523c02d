async def test_one_ping_at_half_time_and_then_the_turn_is_lost(sim):
    await sim.begin()
    slow, other = sim.mover, sim.waiter
    await sim.wait(24)
    assert not sim.notified()
    await sim.wait(30)
    ((pinged, words),) = sim.notified()
    assert "your turn" in words
    assert pinged == slow.id
    assert len(sim.dms(slow)) == 2  # in the channel it would push the pool up
    await sim.wait(6)
    assert not sim.notified()
    assert sim.mover is other
    assert f"<@{slow.id}> ran out of time" in sim.table.panel.text


async def test_the_ping_goes_when_the_player_moves_and_does_not_come_again(sim):
    await sim.begin(roll="blue grey")
    mover = sim.mover
    await sim.wait(54)
    await sim.flip("blue")
    assert not sim.notified()
    await sim.wait(9)  # past the timer: a find in its last seconds can still be placed
    assert not sim.notified()
    assert await sim.press(mover, "place") is None


async def test_a_restart_gives_a_fresh_timer(sim):
    await sim.begin()
    mover = sim.mover
    await sim.wait(50)
    await sim.restart(down_for=3600)
    await sim.wait(54)
    assert sim.mover is mover
    await sim.wait(6)
    assert sim.mover is not mover


async def test_an_abandoned_game_frees_its_channel(sim):
    await sim.hourglass(4)
    await sim.wait(100)
    for _ in range(8):
        await sim.wait(60)
    await sim.wait(890)
    assert "Nobody is here" in sim.table.panel.text
    await sim.wait(10)
    assert ["Nobody came back" in message.text for message in sim.table.messages] == [True]
    await sim.lobby()


async def test_an_idle_lobby_closes_after_ten_minutes(sim):
    await sim.lobby(1)
    await sim.wait(500)
    await sim.press(sim.members[1], "join")
    await sim.wait(590)
    assert sim.table.having("join")
    await sim.wait(10)
    (message,) = sim.table.messages
    assert "Nobody began" in message.text
    assert not message.buttons()
    await sim.lobby()


async def test_with_closed_dms_the_reminder_comes_in_the_channel(sim):
    sim.env.inject_error("POST", "/users/@me/channels", status=403, code=50007, times=None)
    await sim.begin()
    await sim.wait(36)
    assert [user_id for user_id, _ in sim.notified()] == [sim.mover.id]
    assert "your turn" in sim.table.messages[-1].text
