"""The panel tells what is showing and what has just happened, and a tap does what it was meant to."""

import re

import pytest

from bot.screens.pool import slot_name
from harness.listener import Listener, spoken


def lines(sim):
    return sim.table.panel.text.splitlines()[:3]


async def test_an_exchange_is_told_step_by_step(sim):
    await sim.begin(roll="blue pstro")
    mover, (first, second), red = (
        sim.mover,
        (slot_name(sim.slot_of("blue", n)) for n in (0, 1)),
        sim.slot_of("red"),
    )
    await sim.flip("blue")
    assert lines(sim)[1] == f"{first} is 🔵 blue. **Flip one more.**"
    await sim.flip("blue")
    assert lines(sim)[1:] == [f"{first} is 🔵 blue. **Tap its field.**", f"-# Waiting: {second} is 🔵 blue"]
    await sim.press(mover, "exchange")
    await sim.press(mover, "declare", "green")
    await sim.flip("red")
    assert lines(sim)[1:] == [
        f"{slot_name(red)} is ❤️ red, {second} is 🔵 blue",
        "-# The exchange is lost. The other match waits.",
    ]
    await sim.reveal()
    assert lines(sim)[1:] == [
        f"{second} is 🔵 blue. **Tap its field.**",
        f"-# <@{mover.id}> lost the exchange",
    ]
    await sim.press(mover, "exchange")
    assert lines(sim)[2] == f"-# Put back: {second} is 🔵 blue"
    await sim.press(mover, "declare", "red")
    await sim.flip("red")
    assert lines(sim)[2] == f"-# <@{mover.id}> won the exchange"
    await sim.press(mover, "place")
    assert lines(sim)[2] == f"-# <@{mover.id}> placed ❤️ red"


@pytest.mark.parametrize("seed", range(3))
async def test_a_place_is_named_while_its_token_is_up_and_never_after(sim, seed):
    def check(table):
        if table.having("rematch"):
            return True
        game = sim.state.game
        told = set(re.findall(r"\b[A-K][1-5]\b", table.panel.text))
        assert {slot_name(slot) for slot in game.misses + game.matches} <= told
        assert told <= {slot_name(slot) for slot, face in enumerate(game.faces) if face == "up"}
        return False

    sim.dice.seed(seed)
    await sim.begin(2, computers=1, variant="easy")
    await sim.play(until=check, seed=seed)


@pytest.mark.parametrize("computers", [1, 3])
async def test_a_whole_game_is_won_from_the_words_alone(sim, computers):
    ala = sim.members[0]
    await sim.hourglass(1, computers=computers, level="easy", coordinates=True)
    listener = Listener(ala.id, sim.dms(ala)[0].text)
    await sim.press(ala, "ready")
    while not (table := sim.table).having("rematch"):
        names = [spoken(button["label"]) for pool in table.having("flip") for button in pool.buttons()]
        assert names == [slot_name(slot) for slot in range(len(names))]
        listener.listen(table)
        if click := listener.next_click(table):
            assert await sim.send_click(ala, *click) is None
        else:
            await sim.wait(sim.next_pause())
    assert spoken(sim.table.the("rematch").text).startswith(f"## <@{ala.id}> wins! <@{ala.id}> 9 points")


async def test_a_kept_multi_is_placed_from_the_panel_and_the_token_in_hand_stays(sim):
    await sim.begin(roll="blue grey")
    mover = sim.mover
    await sim.flip("multi")
    await sim.press(mover, "keep")
    await sim.flip("red")
    await sim.reveal()
    await sim.flip("blue")
    assert "not your turn" in (await sim.press(sim.waiter, "multi")).text
    await sim.press(mover, "multi")
    await sim.press(mover, "cancel")
    assert sim.table.offering("place")
    await sim.press(mover, "multi")
    await sim.restart()
    assert not sim.table.offering("place")
    await sim.press(mover, "multi", 4)
    await sim.press(mover, "place", 0)
    assert sim.dms(mover)[0].faces("field")[0:5:4] == ["🔵", "🌈"]


async def test_a_harmless_mis_tap_adds_a_message_only_the_first_time(sim):
    await sim.begin()
    for member, told in ((sim.waiter, [True, False, False]), (sim.members[4], [True] * 3)):
        assert [bool(await sim.flip("red", member)) for _ in told] == told


async def test_everyone_named_is_listed_and_nobody_is_notified(sim):
    await sim.begin(3, variant="easy")
    await sim.play()
    bodies = [request.json for request in sim.env.http_requests if isinstance(request.json, dict)]
    naming = [body.get("data", body) for body in bodies if "<@" in str(body)]
    assert len(naming) > 20
    for body in naming:
        assert set(body["allowed_mentions"]["users"]) == set(re.findall(r"<@(\d+)>", str(body)))
    assert not sim.notified()


@pytest.mark.parametrize("variant", ["easy", "hard"])
async def test_leave_it_moves_away_for_the_second_match(sim, variant):
    def row_of_leave_it():
        return next(n for n, part in enumerate(sim.table.panel.components) if ":pass:" in str(part))

    await sim.begin(roll="blue pstro", variant=variant)
    for _ in range(2):
        await sim.flip("blue")
    first = row_of_leave_it()
    await sim.press(sim.mover, "pass")
    assert row_of_leave_it() != first


async def test_a_leaver_is_told_even_in_the_middle_of_a_second_pick(sim):
    await sim.begin(3, roll="blue pstro")
    await sim.flip("red")
    leaver = sim.waiter
    await sim.leave(leaver)
    assert f"<@{leaver.id}> left" in lines(sim)[2]
