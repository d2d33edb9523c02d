"""From /pstro start to the result."""

import pytest
from simcord.builders import ChannelHandle

from harness.listener import name_of


@pytest.mark.parametrize(
    ("players", "variant", "pool_messages", "tokens"),
    [(2, "hard", 1, 26), (3, "easy", 2, 39), (4, "hard", 2, 52)],
)
async def test_a_whole_game(sim, players, variant, pool_messages, tokens):
    await sim.begin(players, variant=variant)
    assert len(sim.table.messages) == pool_messages + 1
    assert sim.table.pool == ["❓"] * tokens

    await sim.play()

    *pools, result = sim.table.messages
    assert len(pools) == pool_messages
    assert not any(pool.buttons(enabled=True) for pool in pools)
    assert "❓" not in sim.table.pool
    assert result.files == ["result.png"]
    assert "win" in result.text
    assert all(f"<@{member.id}>" in result.text for member in sim.members[:players])
    assert "This game is over" in sim.dms(sim.members[0])[0].text
    assert await sim.database.read("SELECT status FROM games") == [("finished",)]
    assert await sim.database.read("SELECT * FROM ledgers") == []


@pytest.mark.parametrize("players", [2, 3, 4])
async def test_a_restart_in_every_phase(sim, players):
    async def restart_changes_nothing():
        before = [(message.id, message.components) for message in sim.table.messages]
        await sim.restart()
        assert [(message.id, message.components) for message in sim.table.messages] == before

    await sim.lobby(players, variant="easy")
    await restart_changes_nothing()
    await sim.press(sim.members[0], "begin")
    await restart_changes_nothing()
    assert len(sim.cards_in_sight()) == players
    sim.dice.roll = "blue pstro"
    await sim.wait(100)
    await restart_changes_nothing()
    for step in (
        lambda: sim.flip("blue"),
        lambda: sim.flip("red"),
        sim.reveal,
        lambda: sim.press(sim.mover, "exchange"),
        lambda: sim.press(sim.mover, "declare", "green"),
        lambda: sim.flip("green"),
        lambda: sim.press(sim.mover, "place"),
    ):
        assert await step() is None
        await restart_changes_nothing()
    assert "🍀" in sim.table.panel.text
    sim.dice.roll = None
    await sim.play()
    await restart_changes_nothing()
    assert (await sim.press(sim.members[0], "review")).files == ["review.png"]


@pytest.mark.parametrize("players", [2, 3, 4])
async def test_a_whole_game_with_closed_dms(sim, players):
    sim.env.inject_error("POST", "/users/@me/channels", status=403, code=50007, times=None)
    await sim.hourglass(players, variant="easy")
    assert "could not DM" in sim.table.the("card").text
    for member in sim.members[:players]:
        assert (await sim.press(member, "card")).files == ["card.png"]
    await sim.wait(100)
    assert not sim.cards_in_sight()
    boards = {member.id: await sim.press(member, "board") for member in sim.members[:players]}
    await sim.play(until=lambda table: table.offering("place"))
    mover = sim.mover
    await sim.press(mover, "field", on=boards[mover.id])
    assert sim.private(mover)[-1].faces("field").count("🔲") == 3
    await sim.play()
    assert "This game is over" in sim.private(mover)[-1].text


@pytest.mark.parametrize("place", ["thread", "forum post", "voice chat"])
async def test_a_game_in_other_kinds_of_channel(sim, place):
    if place == "voice chat":
        sim.room = sim.guild.create_voice_channel("voice")
    else:
        parent = sim.room if place == "thread" else sim.guild.create_forum_channel("forum")
        thread = sim.env.backend.create_thread(parent.id, "game night", sim.members[0].id)
        sim.room = ChannelHandle(sim.env, sim.guild, thread)
    await sim.begin(variant="easy")
    await sim.play()
    assert sim.table.the("rematch").files == ["result.png"]


@pytest.mark.parametrize("art", [True, False])
async def test_a_whole_game_in_polish_with_coordinates(sim, art):
    await sim.use_art(art)
    await sim.begin(3, variant="easy", language="pl", coordinates=True)
    names = [name_of(button) for pool in sim.table.having("flip") for button in pool.buttons()]
    assert names[:7] == ["A1", "A2", "A3", "A4", "A5", "B1", "B2"] and names[-1] == "H4"
    await sim.play()
    assert "punkt" in sim.table.the("rematch").text


async def test_rematch_keeps_the_options_and_seats_only_who_clicks(sim):
    ala, bartek = sim.members[:2]
    await sim.begin(variant="easy", computers=1, level="hard", turn_timer=90)
    await sim.play()
    result = sim.table.the("rematch")

    await sim.press(bartek, "rematch")
    lobby = sim.table.the("join").text
    assert f"<@{bartek.id}> 👑" in lobby
    assert all(kept in lobby for kept in ("Robo (hard)", "Easy (4 fields)", "90 s"))
    assert str(ala.id) not in lobby

    assert "You have a seat" in (await sim.press(ala, "rematch", on=result)).text
    assert f"🐸 <@{ala.id}>" in sim.table.the("join").text
