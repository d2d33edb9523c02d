"""From /pstro start to the result."""

import pytest
from simcord.builders import ChannelHandle


@pytest.mark.parametrize(
    ("players", "variant", "pool_messages", "tokens"),
    [(2, "hard", 1, 26), (3, "easy", 2, 39), (4, "hard", 2, 52)],
)
async def test_a_whole_game(club, players, variant, pool_messages, tokens):
    await club.begin(players, variant=variant)
    assert len(club.table.messages) == pool_messages + 1
    assert club.table.pool == ["❓"] * tokens

    await club.play()

    *pools, result = club.table.messages
    assert len(pools) == pool_messages
    assert not any(pool.buttons(enabled=True) for pool in pools)
    assert "❓" not in club.table.pool
    assert result.files == ["result.png"]
    assert "win" in result.text
    assert all(f"<@{member.id}>" in result.text for member in club.members[:players])
    assert "This game is over" in club.dms(club.members[0])[0].text
    assert await club.database.read("SELECT status FROM games") == [("finished",)]
    assert await club.database.read("SELECT * FROM ledgers") == []


@pytest.mark.parametrize("players", [2, 3, 4])
async def test_a_restart_in_every_phase(club, players):
    async def restart_changes_nothing():
        before = [(message.id, message.components) for message in club.table.messages]
        await club.restart()
        assert [(message.id, message.components) for message in club.table.messages] == before

    await club.lobby(players, variant="easy")
    await restart_changes_nothing()
    await club.press(club.members[0], "begin")
    await restart_changes_nothing()
    assert len(club.cards_in_sight()) == players
    club.dice.roll = "blue pstro"
    await club.wait(100)
    await restart_changes_nothing()
    for step in (
        lambda: club.flip("blue"),
        lambda: club.flip("red"),
        club.reveal,
        lambda: club.press(club.mover, "exchange"),
        lambda: club.press(club.mover, "declare", "green"),
        lambda: club.flip("green"),
        lambda: club.press(club.mover, "place"),
    ):
        assert await step() is None
        await restart_changes_nothing()
    assert "🍀" in club.table.panel.text
    club.dice.roll = None
    await club.play()
    await restart_changes_nothing()
    assert (await club.press(club.members[0], "review")).files == ["review.png"]


@pytest.mark.parametrize("players", [2, 3, 4])
async def test_a_whole_game_with_closed_dms(club, players):
    club.env.inject_error("POST", "/users/@me/channels", status=403, code=50007, times=None)
    await club.hourglass(players, variant="easy")
    assert "could not DM" in club.table.the("card").text
    for member in club.members[:players]:
        assert (await club.press(member, "card")).files == ["card.png"]
    await club.wait(100)
    assert not club.cards_in_sight()
    boards = {member.id: await club.press(member, "board") for member in club.members[:players]}
    await club.play(until=lambda table: table.offering("place"))
    mover = club.mover
    await club.press(mover, "field", on=boards[mover.id])
    assert club.private(mover)[-1].faces("field").count("🔲") == 3
    await club.play()
    assert "This game is over" in club.private(mover)[-1].text


@pytest.mark.parametrize("place", ["thread", "forum post", "voice chat"])
async def test_a_game_in_other_kinds_of_channel(club, place):
    if place == "voice chat":
        club.room = club.guild.create_voice_channel("voice")
    else:
        parent = club.room if place == "thread" else club.guild.create_forum_channel("forum")
        thread = club.env.backend.create_thread(parent.id, "game night", club.members[0].id)
        club.room = ChannelHandle(club.env, club.guild, thread)
    await club.begin(variant="easy")
    await club.play()
    assert club.table.the("rematch").files == ["result.png"]


async def test_a_whole_game_in_polish_with_coordinates(club):
    await club.begin(3, variant="easy", language="pl", coordinates=True)
    assert club.table.pool[:7] == ["A1", "A2", "A3", "A4", "A5", "B1", "B2"]
    assert club.table.pool[-1] == "H4"
    await club.play()
    assert "punkt" in club.table.the("rematch").text


async def test_rematch_keeps_the_options_and_seats_only_who_clicks(club):
    ala, bartek = club.members[:2]
    await club.begin(variant="easy", computers=1, level="hard", turn_timer=90)
    await club.play()
    result = club.table.the("rematch")

    await club.press(bartek, "rematch")
    lobby = club.table.the("join").text
    assert f"<@{bartek.id}> 👑" in lobby
    assert all(kept in lobby for kept in ("Robo (hard)", "easy (4 fields)", "90 s"))
    assert str(ala.id) not in lobby

    assert "You have a seat" in (await club.press(ala, "rematch", on=result)).text
    assert f"3. <@{ala.id}>" in club.table.the("join").text
