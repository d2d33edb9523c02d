"""No button of the panel takes the place of the one just pressed."""

import pytest

from bot.game import moves
from bot.game.pieces import COLOURS
from bot.locales import voice
from bot.locales.languages import ENGLISH
from bot.screens.panel import panel
from bot.table.phases import Phase
from bot.table.players import Person
from bot.table.state import TableState
from bot.table.visibility import table_view
from harness.playthrough import ON_A_SERVER
from harness.position import A, after, position


def live_buttons(game):
    state = TableState(1, ON_A_SERVER, (Person(1), Person(2)), 0, Phase.PLAYING, game)
    rows = [part for part in panel(table_view(state), 9, voice(ENGLISH)).parts if part["type"] == 1]
    return {
        (down, across): button["custom_id"]
        for down, row in enumerate(rows)
        for across, button in enumerate(row["components"])
        if not button.get("disabled")
    }


@pytest.mark.parametrize("board", ["....", "........."])
def test_a_kept_multi_does_not_come_under_the_colour_just_named(board):
    choosing = after(position(boards=(board, board), kept=(1,)), moves.Flip(A, 4), moves.Exchange(A))
    colours = {place for place, action in live_buttons(choosing).items() if ":declare:" in action}
    assert len(colours) == len(COLOURS)
    assert not colours & live_buttons(after(choosing, moves.Declare(A, COLOURS[2]))).keys()
