"""What each picture must show, read from its pixels."""

import re
from dataclasses import replace
from io import BytesIO
from itertools import combinations
from random import Random

import pytest
from PIL import Image, ImageChops, ImageDraw, ImageFilter

from bot.game.chance import deal
from bot.game.pieces import Dice, Luck, Token, Variant
from bot.game.state import Face, Step
from bot.locales import voice
from bot.locales.languages import languages
from bot.pictures import rulebook
from bot.pictures.badges import SEAT_MARKS
from bot.pictures.game import _card_pieces, _result, draw_pool, draw_result
from bot.pictures.replay import Marks, draw_step
from bot.pictures.trend import draw_trend

PARTS = {26: [range(26)], 39: [range(20), range(20, 39)], 52: [range(25), range(25, 52)]}


def opened(png):
    return Image.open(BytesIO(png)).convert("RGB")


def difference(one, other):
    """The box round what plainly differs. The palette shifts every colour a little."""
    assert one.size == other.size
    return ImageChops.difference(one, other).convert("L").point(lambda level: 255 * (level > 30)).getbbox()


def position(seats, variant=Variant.HARD):
    game = deal(max(seats, 2), variant, Random(1))
    return replace(game, seats=game.seats[:seats], active=0, step=Step.PICK, dice=Dice(Token.RED, Luck.GREY))


def with_seat(game, number, **changes):
    seats = [replace(seat, **changes) if index == number else seat for index, seat in enumerate(game.seats)]
    return replace(game, seats=tuple(seats))


def with_face(game, slot, face):
    return replace(game, faces=(*game.faces[:slot], face, *game.faces[slot + 1 :]))


def step(game, seat=0, **marks):
    return opened(draw_step(game, seat, Marks(**marks), PARTS[len(game.pool)], 5))


def review(game, ringed=()):
    return opened(draw_pool(game, 0, ringed, PARTS[len(game.pool)], 5))


def test_the_winners_row_tells_the_seat_even_when_cards_and_boards_are_alike():
    game = position(4)
    card = game.seats[0].card
    game = replace(game, seats=(game.seats[0],) * 4)
    rows = [
        opened(draw_result(with_seat(game, seat, board=card))).crop((0, 0, 760, 250)) for seat in range(4)
    ]
    assert all(difference(one, other) for one, other in combinations(rows, 2))
    assert len(set(SEAT_MARKS)) == 4


@pytest.mark.parametrize("variant", Variant)
@pytest.mark.parametrize("leaver", range(4))
def test_the_colours_that_all_results_share_suit_any_result(variant, leaver):
    game = with_seat(position(4, variant), leaver, left=True)
    for number, seat in enumerate(game.seats):
        board = (Token.MULTI, *seat.card[1 : number + 1], *game.seats[number - 1].card[number + 1 :])
        game = with_seat(game, number, board=board)
    shown, drawn = opened(draw_result(game)), _result(game).image
    assert difference(shown, drawn) is None
    # A wide area, such as a leaver's wrong field, shows a far smaller error than an edge does.
    errors = ImageChops.difference(shown, drawn).filter(ImageFilter.MinFilter(5))
    assert max(most for _, most in errors.getextrema()) <= 8


def test_a_solo_result_has_one_row():
    assert opened(draw_result(position(1))).height < opened(draw_result(position(2))).height * 0.6


@pytest.mark.parametrize("variant", Variant)
@pytest.mark.parametrize("seats", [1, 2, 3, 4])
def test_every_change_in_a_replay_shows_and_none_alters_its_size(seats, variant):
    game = position(seats, variant)
    slot = len(game.pool) - 1
    other = Token.BLUE if game.pool[slot] is not Token.BLUE else Token.RED
    positions = [
        game,
        replace(game, pool=(*game.pool[:slot], other)),
        with_face(game, slot, Face.UP),
        with_face(game, slot, Face.GONE),
        with_seat(game, 0, kept=1),
        with_seat(game, 0, kept=2),
        with_seat(game, 0, left=True),
        with_seat(game, 0, board=game.seats[0].card),
    ]
    pictures = [
        *map(step, positions),
        *(step(game, seat) for seat in range(1, seats)),
        *(step(game, dice=Dice(Token.RED, luck)) for luck in Luck),
        step(game, dice=Dice(Token.BLUE, Luck.GREY)),
        step(game, slots=[slot]),
        step(game, walked_past=[slot]),
        step(game, fields=[0]),
        step(game, fields=[3]),
    ]
    assert all(difference(one, other) for one, other in combinations(pictures, 2))


def test_a_frame_lies_in_its_slots_row_and_column():
    game = position(4)
    a1, a2, b1, k2 = (difference(step(game), step(game, slots=[slot])) for slot in (0, 1, 5, 51))
    assert a1[1] == a2[1] < b1[1] < k2[1]
    assert a1[0] == b1[0] < a2[0] == k2[0]


@pytest.mark.parametrize("draw", [step, review])
@pytest.mark.parametrize("seats", [2, 3, 4])
def test_a_phone_shows_the_pools_tokens_large_and_has_room_for_the_text(seats, draw):
    game = position(seats)
    picture = draw(game)
    scale = 302 / picture.width  # a phone's width for a picture
    left, _, right, _ = difference(picture, draw(with_face(game, 0, Face.GONE)))
    assert (right - left) * scale >= 24
    assert picture.height * scale <= 350


def test_a_review_shows_taken_tokens_and_those_walked_past():
    game = position(4)
    taken = with_face(game, 51, Face.GONE)
    other = replace(taken, pool=(*game.pool[:51], Token.BLUE if game.pool[51] is Token.RED else Token.RED))
    pictures = [review(game), review(taken), review(other), review(game, [51])]
    assert all(difference(one, other) for one, other in combinations(pictures, 2))


def test_pictures_hold_no_words_and_write_their_numbers_as_the_language_does(monkeypatch):
    written, write = set(), ImageDraw.ImageDraw.text

    def note(pen, place, text, *given, **named):
        written.add(text)
        write(pen, place, text, *given, **named)

    monkeypatch.setattr(ImageDraw.ImageDraw, "text", note)
    game = position(4)
    for cached in (rulebook.draw_goal, rulebook.draw_turn, rulebook.draw_choices, rulebook.draw_scoring):
        cached.__wrapped__()
    _card_pieces.__wrapped__(9), draw_result(game), step(game), review(game)
    for language in languages():
        draw_trend([0.5, 1], [0, None], voice(language).percent)
    assert {"50%", "50 %", "0/9", "A"} <= written
    assert not [text for text in written if re.search(r"[^\W\d]{2}", text) or not text.isascii()]
