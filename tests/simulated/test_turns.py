"""What the table shows at each step, and what a wrong click is told."""

import re

import pytest

from bot.screens.pool import slot_name
from harness.friends import REVEAL_SECONDS


def first_line(club):
    return club.table.panel.text.splitlines()[0]


async def test_a_miss_is_one_click_and_leaves_no_trace(club):
    await club.begin(roll="blue grey")
    mover, waiter, slot = club.mover, club.waiter, club.slot_of("red")
    assert club.table.panel.text.startswith(f"**👉 <@{mover.id}> 🎲 🔵**\n**Flip a token.** Find 🔵 blue")
    await club.flip("red")
    await club.wait(REVEAL_SECONDS - 6)
    assert club.table.pool[slot] == "❤️"
    assert f"{slot_name(slot)} is ❤️ red" in club.table.panel.text
    await club.wait(6)
    assert club.table.pool == ["❓"] * 26
    assert club.mover is waiter
    assert "❤️" not in str(club.table.messages)
    assert not re.search(rf"\bred\b|{slot_name(slot)}", club.table.panel.text)


@pytest.mark.parametrize(("colour", "light"), [("red", 1), ("blue", 3), ("purple", 3)])
async def test_every_pick_is_lit_in_a_colour_that_does_not_hide_it(club, colour, light):
    await club.begin(roll="green grey")
    slot = club.slot_of(colour)
    await club.flip(colour)
    styles = [button["style"] for button in club.table.the("flip").buttons()]
    assert {index: style for index, style in enumerate(styles) if style != 2} == {slot: light}


async def test_a_find_is_two_clicks_and_reaches_every_board(club):
    await club.begin(roll="blue grey")
    mover, slot = club.mover, club.slot_of("blue")
    await club.press(mover, "board")
    await club.flip("blue")
    await club.press(mover, "place", 4)
    assert club.table.pool[slot] == "▪️"
    assert "🔲🔵🔲" in club.table.panel.text
    for board in (*club.dms(mover), *club.private(mover)):
        assert board.faces("field") == ["🔲"] * 4 + ["🔵"] + ["🔲"] * 4


async def test_the_dm_board_takes_the_token_in_hand_and_a_kept_multi_only_when_asked(club):
    await club.begin(roll="blue grey")
    first, second = club.mover, club.waiter
    assert "no token in hand" in (await club.press(first, "field", on=club.dms(first)[0])).text
    await club.flip("multi")
    await club.press(first, "keep")
    assert "1 kept Multi" in club.dms(first)[0].text
    assert "+1🌈" in club.table.panel.text
    assert "🌈 button first" in (await club.press(first, "field", on=club.dms(first)[0])).text

    await club.flip("blue")
    panel = club.table.panel
    await club.press(first, "multi", on=club.dms(first)[0])  # out of turn
    await club.press(first, "multi", 8, on=club.dms(first)[0])
    assert club.dms(first)[0].faces("field")[8] == "🌈"
    assert club.table.panel.buttons("place") == panel.buttons("place")  # the mover's buttons stay good

    await club.press(second, "field", 0, on=club.dms(second)[0])
    assert club.dms(second)[0].faces("field")[0] == "🔵"
    assert club.mover is first


async def test_the_pstro_face_can_skip_the_second_pick_and_leave_a_match(club):
    await club.begin(roll="blue pstro")
    mover = club.mover
    assert "+ PSTRO!" in first_line(club)
    await club.flip("blue")
    await club.press(mover, "pass")
    await club.press(mover, "pass")
    assert club.table.pool == ["❓"] * 26
    assert club.mover is not mover


async def test_the_call_and_the_bots_placing_of_multis_are_announced(club):
    await club.begin(roll="blue multi", variant="easy")
    first, second = club.mover, club.waiter
    for mine, theirs in (("red", "multi"), ("red", "green"), ("red", "green"), ("red", None)):
        await club.flip(mine)
        await club.press(first, "place")
        if theirs:
            await club.flip(theirs)
            await club.press(second, "keep" if theirs == "multi" else "place")
    assert f"**PSTRO!** by <@{first.id}>. Last round!" in club.table.panel.text
    await club.flip("green")
    await club.press(second, "place")
    assert f"I placed 1 kept Multi for <@{second.id}>" in club.table.the("rematch").text


async def test_wrong_clicks_are_told_why_and_change_nothing(club):
    async def refused(member, message, custom_id, words):
        state, shown = club.state, str(club.table.messages)
        assert words in (await club.send_click(member, message, custom_id)).text
        assert club.state is state
        assert str(club.table.messages) == shown

    await club.begin(roll="blue grey")
    mover, waiter, outsider = club.mover, club.waiter, club.members[4]
    pool, blue = club.table.flip(club.slot_of("blue"))
    await refused(waiter, pool, blue, "not your turn")
    await refused(outsider, pool, blue, "not playing")
    await refused(outsider, club.table.panel, "pstro:1:board", "not playing")
    await refused(mover, pool, "pstro:1:flip:26", "no such place")
    await refused(mover, pool, "pstro:99:flip:0", "over")
    await refused(mover, pool, "pstro:1:join", "already begun")
    await refused(mover, pool, "pstro:1:card", "hourglass has run out")
    await club.flip("blue")
    await refused(mover, pool, blue, "holding a token")
    panel = club.table.panel
    await club.press(mover, "place")
    await refused(mover, panel, panel.button("place"), "moved on")
    await refused(waiter, panel, panel.button("exchange"), "moved on")
    await refused(waiter, pool, blue, "has been taken")
    await club.flip("red")
    await refused(waiter, pool, "pstro:1:flip:1", "looking at the flipped token")

    await club.reveal()
    await club.leave(waiter)
    assert "over" in (await club.send_click(mover, pool, blue)).text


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
async def test_a_malformed_id_is_answered(club, custom_id):
    await club.begin()
    state = club.state
    assert "do not know that button" in (await club.send_click(club.mover, club.table.panel, custom_id)).text
    assert club.state is state
