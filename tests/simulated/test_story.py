"""The panel tells what is showing and what has just happened, and a tap does what it was meant to."""

import re

import pytest

from bot.screens.pool import slot_name
from harness.listener import Listener, spoken


def lines(club):
    return club.table.panel.text.splitlines()[:3]


async def test_an_exchange_is_told_step_by_step(club):
    await club.begin(roll="blue pstro")
    mover, (first, second), red = (
        club.mover,
        (slot_name(club.slot_of("blue", n)) for n in (0, 1)),
        club.slot_of("red"),
    )
    await club.flip("blue")
    assert lines(club)[1] == f"{first} is 🔵 blue. **Flip one more.**"
    await club.flip("blue")
    assert lines(club)[1:] == [f"{first} is 🔵 blue. **Tap its field.**", f"-# Waiting: {second} is 🔵 blue"]
    await club.press(mover, "exchange")
    await club.press(mover, "declare", "green")
    await club.flip("red")
    assert lines(club)[1:] == [
        f"{slot_name(red)} is ❤️ red, {second} is 🔵 blue",
        "-# The exchange is lost. The other match waits.",
    ]
    await club.reveal()
    assert lines(club)[1:] == [
        f"{second} is 🔵 blue. **Tap its field.**",
        f"-# <@{mover.id}> lost the exchange",
    ]
    await club.press(mover, "exchange")
    assert lines(club)[2] == f"-# Put back: {second} is 🔵 blue"
    await club.press(mover, "declare", "red")
    await club.flip("red")
    assert lines(club)[2] == f"-# <@{mover.id}> won the exchange"
    await club.press(mover, "place")
    assert lines(club)[2] == f"-# <@{mover.id}> placed ❤️ red"


@pytest.mark.parametrize("seed", range(3))
async def test_a_place_is_named_while_its_token_is_up_and_never_after(club, seed):
    def check(table):
        if table.having("rematch"):
            return True
        game = club.state.game
        told = set(re.findall(r"\b[A-K][1-5]\b", table.panel.text))
        assert {slot_name(slot) for slot in game.misses + game.matches} <= told
        assert told <= {slot_name(slot) for slot, face in enumerate(game.faces) if face == "up"}
        return False

    club.dice.seed(seed)
    await club.begin(2, computers=1, variant="easy")
    await club.play(until=check, seed=seed)


@pytest.mark.parametrize("computers", [1, 3])
async def test_a_whole_game_is_won_from_the_words_alone(club, computers):
    ala = club.members[0]
    await club.hourglass(1, computers=computers, level="easy", coordinates=True)
    listener = Listener(ala.id, club.dms(ala)[0].text)
    await club.press(ala, "ready")
    while not (table := club.table).having("rematch"):
        names = [spoken(button["label"]) for pool in table.having("flip") for button in pool.buttons()]
        assert names == [slot_name(slot) for slot in range(len(names))]
        listener.listen(table)
        if click := listener.next_click(table):
            assert await club.send_click(ala, *click) is None
        else:
            await club.wait(club.next_pause())
    assert spoken(club.table.the("rematch").text).startswith(f"## <@{ala.id}> wins! <@{ala.id}> 9 points")


async def test_a_kept_multi_is_placed_from_the_panel_and_the_token_in_hand_stays(club):
    await club.begin(roll="blue grey")
    mover = club.mover
    await club.flip("multi")
    await club.press(mover, "keep")
    await club.flip("red")
    await club.reveal()
    await club.flip("blue")
    assert "not your turn" in (await club.press(club.waiter, "multi")).text
    await club.press(mover, "multi")
    await club.press(mover, "cancel")
    assert club.table.offering("place")
    await club.press(mover, "multi")
    await club.restart()
    assert not club.table.offering("place")
    await club.press(mover, "multi", 4)
    await club.press(mover, "place", 0)
    assert club.dms(mover)[0].faces("field")[0:5:4] == ["🔵", "🌈"]


async def test_a_harmless_mis_tap_adds_a_message_only_the_first_time(club):
    await club.begin()
    for member, told in ((club.waiter, [True, False, False]), (club.members[4], [True] * 3)):
        assert [bool(await club.flip("red", member)) for _ in told] == told


async def test_everyone_named_is_listed_and_nobody_is_notified(club):
    await club.begin(3, variant="easy")
    await club.play()
    bodies = [request.json for request in club.env.http_requests if isinstance(request.json, dict)]
    naming = [body.get("data", body) for body in bodies if "<@" in str(body)]
    assert len(naming) > 20
    for body in naming:
        assert set(body["allowed_mentions"]["users"]) == set(re.findall(r"<@(\d+)>", str(body)))
    assert not club.notified()


@pytest.mark.parametrize("variant", ["easy", "hard"])
async def test_leave_it_moves_away_for_the_second_match(club, variant):
    def row_of_leave_it():
        return next(n for n, part in enumerate(club.table.panel.components) if ":pass:" in str(part))

    await club.begin(roll="blue pstro", variant=variant)
    for _ in range(2):
        await club.flip("blue")
    first = row_of_leave_it()
    await club.press(club.mover, "pass")
    assert row_of_leave_it() != first


async def test_a_leaver_is_told_even_in_the_middle_of_a_second_pick(club):
    await club.begin(3, roll="blue pstro")
    await club.flip("red")
    leaver = club.waiter
    await club.leave(leaver)
    assert f"<@{leaver.id}> left" in lines(club)[2]
