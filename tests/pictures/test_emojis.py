"""The bot's own emojis at their true size."""

from itertools import combinations, product

import pytest
from PIL import Image, ImageChops

from bot.game.pieces import COLOURS, Token
from bot.screens.signs import BACKS, DRAWINGS

SIZE = 20
BUTTONS = {"dark": "#3e4046", "light": "#f0f0f0"}


def in_grey(sign, theme):
    drawing = DRAWINGS[sign]().resize((SIZE, SIZE), Image.Resampling.LANCZOS)
    return Image.alpha_composite(Image.new("RGBA", drawing.size, BUTTONS[theme]), drawing).convert("L")


def pixels_apart(one, other):
    """How many differ by an eighth of the way from black to white, or more."""
    return sum(ImageChops.difference(one, other).histogram()[32:])


@pytest.mark.parametrize("theme", BUTTONS)
def test_all_that_can_lie_on_a_board_or_in_the_pool_differs_without_its_colour(theme):
    names = [*Token, *(f"want_{colour}" for colour in COLOURS), "gap", "A1"]
    empty_fields = [name for name in DRAWINGS if name.startswith("empty")]
    for one, other in (*combinations(names, 2), *product(names, empty_fields)):
        assert pixels_apart(in_grey(one, theme), in_grey(other, theme)) >= SIZE * SIZE / 20, (one, other)


def test_no_two_backs_are_alike():
    backs = [in_grey(name, "dark") for name in BACKS]
    assert all(pixels_apart(*pair) >= 8 for pair in combinations(backs, 2))
