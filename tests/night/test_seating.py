"""The pure parts of H17: seating and points."""

from dataclasses import replace
from itertools import combinations, pairwise, product
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.game.chance import deal
from bot.game.pieces import Variant
from bot.night.seating import seat
from bot.night.standings import scores_of

seeded = settings(derandomize=True, deadline=None, max_examples=60)


@st.composite
def seatings(draw):
    points = dict(enumerate(draw(st.lists(st.sampled_from([0, 1.5, 3, 6]), min_size=2, max_size=24))))
    rng = Random(draw(st.integers(0, 1000)))
    earlier = [t for _ in range(draw(st.integers(0, 4))) for t in seat(dict.fromkeys(points, 0), [], rng)]
    return points, earlier, seat(points, earlier, rng)


def repeats(tables, earlier):
    return sum(
        a in old and b in old for table in tables for a, b in combinations(table, 2) for old in earlier
    )


@seeded
@given(seatings())
def test_everyone_has_one_seat_at_the_fewest_and_most_even_tables(case):
    points, _, tables = case
    sizes = [len(table) for table in tables]
    assert sorted(person for table in tables for person in table) == sorted(points)
    assert 2 <= min(sizes) <= max(sizes) <= min(4, min(sizes) + 1)
    assert 4 * (len(tables) - 1) < len(points)


@seeded
@given(seatings())
def test_nobody_sits_above_someone_with_more_points(case):
    points, _, tables = case
    for upper, lower in pairwise(tables):
        assert min(map(points.get, upper)) >= max(map(points.get, lower))


@seeded
@given(seatings())
def test_no_swap_of_level_people_would_bring_more_new_rivals(case):
    points, earlier, tables = case
    for one, other in combinations(tables, 2):
        for a, b in product(one, other):
            if points[a] == points[b]:
                swapped = [{*one, b} - {a}, {*other, a} - {b}]
                assert repeats(swapped, earlier) >= repeats([one, other], earlier)


def test_the_first_round_is_drawn_by_lot():
    level = dict.fromkeys(range(8), 0)
    assert {rival for seed in range(30) for t in seat(level, [], Random(seed)) if 0 in t for rival in t} == {
        *level
    }


@pytest.mark.parametrize(
    ("right", "points"),
    [
        ([4, 1], [6, 0]),
        ([2, 2], [3, 3]),
        ([1, 3, 3], [0, 4.5, 4.5]),
        ([4, 3, 2, 1], [6, 4, 2, 0]),
        ([4, 2, 2, 0], [6, 3, 3, 0]),
    ],
)
def test_points_are_the_share_of_rivals_beaten(right, points):
    game = deal(len(right), Variant.EASY, Random(0))
    seats = (
        replace(s, board=(*s.card[:n], *[None] * (4 - n))) for s, n in zip(game.seats, right, strict=True)
    )
    scores = scores_of(replace(game, seats=tuple(seats)))
    assert [(score.points, score.fields) for score in scores] == list(zip(points, right, strict=True))
