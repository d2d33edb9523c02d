"""The panel tells what is showing and what has just happened, and a tap does what it was meant to."""

import re

import pytest

from bot.screens.words import slot_name
from harness.listener import Listener, name_of, spoken


async def test_an_exchange_is_told_step_by_step(sim):
    def told():
        return sim.table.order.partition(f"<@{mover.id}>")[2], sim.table.news

    await sim.begin(roll="blue pstro")
    mover, red = sim.mover, slot_name(sim.slot_of("red"))
    first, second = (slot_name(sim.slot_of("blue", n)) for n in (0, 1))
    await sim.flip("blue")
    assert told() == (", **flip one more** 👆", f"{first} is blue")
    await sim.flip("blue")
    assert told() == (", **put** 🔵 or **Exchange**", f"{first} and {second} are blue")
    await sim.press(mover, "exchange")
    assert len(sim.table.panel.fields) == 9 and len(sim.table.panel.lit) == 6
    await sim.press(mover, "declare", "green")
    assert told() == (", **find hidden** 🍀 👆", f"{second} is blue")
    await sim.flip("red")
    assert told() == (" missed 🍀", f"{red} is red, {second} is blue")
    await sim.reveal()
    assert told() == (", **put** 🔵 or **Exchange**", f"{second} is blue")
    await sim.press(mover, "exchange")
    assert sim.table.news == f"Put back: {second} is blue"
    await sim.press(mover, "declare", "red")
    await sim.flip("red")
    assert told() == (" got it! **Place** ❤️", f"{red} is red")
    await sim.press(mover, "place")
    assert sim.table.news == f"<@{mover.id}> placed red"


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


@pytest.mark.parametrize(("computers", "art"), [(1, True), (3, True), (3, False)])
async def test_a_whole_game_is_won_from_the_words_alone(sim, computers, art):
    await sim.use_art(art)
    ala = sim.members[0]
    await sim.hourglass(1, computers=computers, level="easy", coordinates=True)
    listener = Listener(ala.id, sim.dms(ala)[0].text)
    await sim.ready(ala)
    while not (table := sim.table).having("rematch"):
        names = [name_of(button) for pool in table.having("flip") for button in pool.buttons()]
        for slot, face in enumerate(sim.state.game.faces):
            with_art = {"down": slot_name(slot), "up": sim.state.game.pool[slot], "gone": "gap"}[face]
            assert names[slot] == (with_art if art else slot_name(slot))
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
    assert await sim.press(sim.waiter, "multi") is None and sim.table.offering("place")
    await sim.press(mover, "multi")
    await sim.press(mover, "cancel")
    assert sim.table.offering("place")
    await sim.press(mover, "multi")
    await sim.restart()
    assert not sim.table.offering("place")
    await sim.press(mover, "multi", 4)
    await sim.press(mover, "place", 0)
    assert sim.dms(mover)[0].faces("field")[0:5:4] == ["🔵", "🌈"]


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
    assert f"<@{leaver.id}> left" in sim.table.news
