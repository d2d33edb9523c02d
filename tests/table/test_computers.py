import pytest

from harness.scene import REVEAL_SECONDS


@pytest.mark.parametrize(("people", "computers", "level"), [(1, 1, "easy"), (1, 3, "hard"), (2, 2, "normal")])
async def test_a_whole_game_with_computers(sim, people, computers, level):
    await sim.begin(people, variant="easy", computers=computers, level=level)
    await sim.play()
    assert sim.table.the("rematch").text.count(f"({level})") == computers
    assert f"🤖 {level}: 1 game" in (await sim.slash(sim.members[0], "stats")).text
    assert "Nobody is ranked" in (await sim.slash(sim.members[0], "leaderboard")).text


async def test_the_host_fills_seats_with_any_mix(sim):
    ala, bartek = sim.members[:2]
    await sim.lobby()
    assert "Only the host" in (await sim.press(bartek, "computer")).text
    more = await sim.press(ala, "more")
    await sim.press(ala, "computer", "hard", on=more)
    await sim.press(ala, "computer", "easy", on=more)
    assert "4 of 4" in sim.private(ala)[-1].text and len(sim.private(ala)) == 1
    assert "🐸 🤖 Robo (hard)\n🐷 🤖 Pixel (easy)" in sim.table.the("join").text
    assert not sim.table.offering("computer")
    await sim.more(ala, "dismiss")
    assert "Pixel" not in sim.table.the("join").text


async def test_a_computers_flip_stays_up_for_the_reveal_time_and_its_memory_survives_a_restart(sim):
    await sim.begin(1, computers=2, level="hard", roll="blue grey")
    await sim.play(until=lambda table: table.computers_turn and sim.state.game.step == "reveal")
    assert sim.table.to_move == sim.bot.user.id
    shown = sim.table.pool
    await sim.wait(REVEAL_SECONDS - 6)
    assert sim.table.pool == shown
    await sim.wait(6)
    assert sim.table.pool != shown
    memory = sim.state.memories[1]
    await sim.restart()
    assert memory.pool
    assert memory.card
    assert sim.state.memories[1] == memory


async def test_h13_with_no_person_left_the_game_closes(sim):
    await sim.begin(1, computers=2)
    await sim.slash(sim.members[0], "leave")
    assert "Everyone has left" in sim.table.messages[-1].text
