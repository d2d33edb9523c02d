async def test_one_ping_at_half_time_and_then_the_turn_is_lost(club):
    await club.begin()
    slow, other = club.mover, club.waiter
    await club.wait(24)
    assert not club.notified()
    await club.wait(30)
    ((pinged, words),) = club.notified()
    assert "your turn" in words
    assert pinged == slow.id
    assert len(club.dms(slow)) == 2  # in the channel it would push the pool up
    await club.wait(6)
    assert not club.notified()
    assert club.mover is other
    assert f"<@{slow.id}> ran out of time" in club.table.panel.text


async def test_the_ping_goes_when_the_player_moves_and_does_not_come_again(club):
    await club.begin(roll="blue grey")
    mover = club.mover
    await club.wait(54)
    await club.flip("blue")
    assert not club.notified()
    await club.wait(9)  # past the timer: a find in its last seconds can still be placed
    assert not club.notified()
    assert await club.press(mover, "place") is None


async def test_a_restart_gives_a_fresh_timer(club):
    await club.begin()
    mover = club.mover
    await club.wait(50)
    await club.restart(down_for=3600)
    await club.wait(54)
    assert club.mover is mover
    await club.wait(6)
    assert club.mover is not mover


async def test_an_abandoned_game_frees_its_channel(club):
    await club.hourglass(4)
    await club.wait(100)
    for _ in range(8):
        await club.wait(60)
    await club.wait(890)
    assert "Nobody is here" in club.table.panel.text
    await club.wait(10)
    assert ["Nobody came back" in message.text for message in club.table.messages] == [True]
    await club.lobby()


async def test_an_idle_lobby_closes_after_ten_minutes(club):
    await club.lobby(1)
    await club.wait(500)
    await club.press(club.members[1], "join")
    await club.wait(590)
    assert club.table.having("join")
    await club.wait(10)
    (message,) = club.table.messages
    assert "Nobody began" in message.text
    assert not message.buttons()
    await club.lobby()


async def test_with_closed_dms_the_reminder_comes_in_the_channel(club):
    club.env.inject_error("POST", "/users/@me/channels", status=403, code=50007, times=None)
    await club.begin()
    await club.wait(36)
    assert [user_id for user_id, _ in club.notified()] == [club.mover.id]
    assert "your turn" in club.table.messages[-1].text
