"""What the table shows at each step, and what a wrong click is told."""

import re

import pytest

from bot.screens.words import slot_name
from harness.scene import REVEAL_SECONDS


def first_line(sim):
    return sim.table.panel.text.splitlines()[0]


async def test_a_miss_is_one_click_and_leaves_no_trace(sim):
    await sim.begin(roll="blue grey")
    mover, waiter, slot = sim.mover, sim.waiter, sim.slot_of("red")
    assert first_line(sim).startswith("**🎲 🔵**") and f"<@{mover.id}>'s turn: **find** 🔵" in sim.table.order
    await sim.flip("red")
    await sim.wait(REVEAL_SECONDS - 6)
    assert sim.table.pool[slot] == "❤️"
    assert f"{slot_name(slot)} is red" in sim.table.panel.text
    await sim.wait(6)
    assert sim.table.pool == ["❓"] * 26
    assert sim.mover is waiter
    assert "❤️" not in str(sim.table.messages)
    assert not re.search(rf"\bred\b|{slot_name(slot)}", sim.table.panel.text)


@pytest.mark.parametrize(
    ("colour", "art", "light"),
    [("red", False, 1), ("blue", False, 3), ("purple", False, 3), ("blue", True, 1)],
)
async def test_every_pick_is_lit_in_a_colour_that_does_not_hide_it(sim, colour, art, light):
    await sim.use_art(art)
    await sim.begin(roll="green grey")
    slot = sim.slot_of(colour)
    await sim.flip(colour)
    styles = [button["style"] for button in sim.table.the("flip").buttons()]
    assert {index: style for index, style in enumerate(styles) if style != 2} == {slot: light}


async def test_a_find_is_two_clicks_and_reaches_every_board(sim):
    await sim.begin(roll="blue grey")
    mover, slot = sim.mover, sim.slot_of("blue")
    await sim.press(mover, "board")
    await sim.flip("blue")
    await sim.press(mover, "place", 4)
    assert sim.table.pool[slot] == "▪️"
    assert "🔲🔵🔲" in sim.table.panel.text
    for board in (*sim.dms(mover), *sim.private(mover)):
        assert board.faces("field") == ["🔲"] * 4 + ["🔵"] + ["🔲"] * 4


async def test_the_dm_board_takes_the_token_in_hand_and_a_kept_multi_only_when_asked(sim):
    await sim.begin(roll="blue grey")
    first, second = sim.mover, sim.waiter
    assert await sim.press(first, "field", on=sim.dms(first)[0]) is None
    await sim.flip("multi")
    await sim.press(first, "keep")
    assert "1 kept Multi" in sim.dms(first)[0].text
    assert "+🌈" in sim.table.panel.text
    await sim.press(first, "field", on=sim.dms(first)[0])
    assert set(sim.dms(first)[0].board) == {"🔲"}

    await sim.flip("blue")
    panel = sim.table.panel
    await sim.press(first, "multi", on=sim.dms(first)[0])  # out of turn
    await sim.press(first, "multi", 8, on=sim.dms(first)[0])
    assert sim.dms(first)[0].faces("field")[8] == "🌈"
    assert sim.table.panel.buttons("place") == panel.buttons("place")  # the mover's buttons stay good

    await sim.press(second, "field", 0, on=sim.dms(second)[0])
    assert sim.dms(second)[0].faces("field")[0] == "🔵"
    assert sim.mover is first


async def test_the_pstro_face_can_skip_the_second_pick_and_leave_a_match(sim):
    await sim.begin(roll="blue pstro")
    mover = sim.mover
    assert "+ PSTRO!" in first_line(sim)
    await sim.flip("blue")
    await sim.press(mover, "pass")
    await sim.press(mover, "pass")
    assert sim.table.pool == ["❓"] * 26
    assert sim.mover is not mover


async def test_the_call_and_the_bots_placing_of_multis_are_announced(sim):
    await sim.begin(roll="blue multi", variant="easy")
    first, second = sim.mover, sim.waiter
    for mine, theirs in (("red", "multi"), ("red", "green"), ("red", "green"), ("red", None)):
        await sim.flip(mine)
        await sim.press(first, "place")
        if theirs:
            await sim.flip(theirs)
            await sim.press(second, "keep" if theirs == "multi" else "place")
    assert sim.table.news == f"📣 **Last round!** <@{first.id}>: a full board"
    await sim.flip("green")
    await sim.press(second, "place")
    assert f"I placed 1 kept Multi for <@{second.id}>" in sim.table.the("rematch").text


async def test_wrong_clicks_change_nothing_and_only_a_players_mis_tap_is_not_answered(sim):
    async def refused(member, message, custom_id, words=None):
        state, shown = sim.state, str(sim.table.messages)
        answer = await sim.send_click(member, message, custom_id)
        assert words in answer.text if words else answer is None
        assert sim.state is state
        assert str(sim.table.messages) == shown

    await sim.begin(roll="blue grey")
    mover, waiter, outsider = sim.mover, sim.waiter, sim.members[4]
    pool, blue = sim.table.flip(sim.slot_of("blue"))
    await refused(waiter, pool, blue)
    await refused(outsider, pool, blue, "not playing")
    for member, words in ((mover, None), (waiter, None), (outsider, "not playing")):
        await refused(member, sim.table.panel, sim.table.panel.button("look"), words)
    for verb in ("multi", "multi:0", "back", "ready", "more", "field:0"):
        await refused(mover, sim.table.panel, f"pstro:1:{verb}")
    await refused(outsider, sim.table.panel, "pstro:1:board", "not playing")
    await refused(mover, pool, "pstro:1:flip:26", "no such place")
    await refused(mover, pool, "pstro:99:flip:0", "over")
    await refused(mover, pool, "pstro:1:join")
    await refused(mover, pool, "pstro:1:card")
    await sim.flip("blue")
    await refused(mover, pool, blue)
    panel = sim.table.panel
    await sim.press(mover, "place")
    await refused(mover, panel, panel.button("place"))
    await refused(waiter, panel, panel.button("exchange"))
    await refused(waiter, pool, blue)
    await sim.flip("red")
    await refused(waiter, pool, "pstro:1:flip:1")

    await sim.reveal()
    await sim.leave(waiter)
    assert "over" in (await sim.send_click(mover, pool, blue)).text


@pytest.mark.parametrize(
    "custom_id",
    [
        *(
            "pstro",
            "pstro:1",
            "pstro:x:flip:0",
            "pstro:1:flip",
            "pstro:1:flip:-1",
            "pstro:1:flip:1:2",
        ),
        *(
            "pstro:1:flip:٣",
            "pstro:1:dance",
            "pstro:1:declare:1:pink",
            "pstro:1:computer:god",
            "pstro:0:rules:9",
        ),
        *("pstro:" + "9" * 30 + ":review", "pstro:1:flip:1'; DROP TABLE games", "pstro:1:flip:1\n"),
    ],
)
async def test_a_malformed_id_is_answered(sim, custom_id):
    await sim.begin()
    state = sim.state
    assert "do not know that button" in (await sim.send_click(sim.mover, sim.table.panel, custom_id)).text
    assert sim.state is state
