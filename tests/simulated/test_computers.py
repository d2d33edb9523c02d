import pytest

from harness.friends import REVEAL_SECONDS


@pytest.mark.parametrize(("people", "computers", "level"), [(1, 1, "easy"), (1, 3, "hard"), (2, 2, "normal")])
async def test_a_whole_game_with_computers(club, people, computers, level):
    await club.begin(people, variant="easy", computers=computers, level=level)
    await club.play()
    assert club.table.the("rematch").text.count(f"({level})") == computers
    assert f"🤖 {level}: 1 game" in (await club.slash(club.members[0], "stats")).text
    assert "Nobody is ranked" in (await club.slash(club.members[0], "leaderboard")).text


async def test_the_host_fills_seats_with_any_mix(club):
    ala, bartek = club.members[:2]
    await club.lobby()
    assert "Only the host" in (await club.press(bartek, "computer")).text
    await club.press(ala, "computer", "hard")
    await club.press(ala, "computer", "easy")
    assert "3. 🤖 Robo (hard)\n4. 🤖 Pixel (easy)" in club.table.the("join").text
    assert not club.table.offering("computer")
    await club.press(ala, "dismiss")
    assert "Pixel" not in club.table.the("join").text


async def test_a_computers_flip_stays_up_for_the_reveal_time_and_its_memory_survives_a_restart(club):
    await club.begin(1, computers=2, level="hard", roll="blue grey")
    await club.play(until=lambda table: table.computers_turn and club.state.game.step == "reveal")
    assert club.table.to_move == club.bot.user.id
    shown = club.table.pool
    await club.wait(REVEAL_SECONDS - 6)
    assert club.table.pool == shown
    await club.wait(6)
    assert club.table.pool != shown
    memory = club.state.memories[1]
    await club.restart()
    assert memory.pool
    assert memory.card
    assert club.state.memories[1] == memory


async def test_h13_with_no_person_left_the_game_closes(club):
    await club.begin(1, computers=2)
    await club.slash(club.members[0], "leave")
    assert "Everyone has left" in club.table.messages[-1].text
