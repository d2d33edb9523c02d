"""The pure parts of H17: seating and points."""

from dataclasses import replace
from itertools import chain, combinations, product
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
    """Places, the earlier rounds, and the seating. Often the last round went by the same places."""
    places = dict(
        enumerate(draw(st.lists(st.integers(1, draw(st.sampled_from([3, 99]))), min_size=2, max_size=24)))
    )
    rng = Random(draw(st.integers(0, 1000)))
    earlier = [seat(dict.fromkeys(places, 1), [], rng) for _ in range(draw(st.integers(0, 3)))]
    earlier += [seat(places, [], rng)] * draw(st.booleans())
    return places, earlier, seat(places, earlier, rng)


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
def test_no_table_is_the_same_people_as_in_the_round_before(case):
    places, earlier, tables = case
    before = [set(table) for table in earlier[-1]] if earlier else []
    assert any(set(table) in before for table in tables) == (len(places) <= 4 and bool(earlier))


@seeded
@given(st.integers(2, 24), st.integers(0, 1000), st.booleans())
def test_only_neighbours_change_places_and_only_to_stop_a_repeat(people, seed, same_as_before):
    places, rng = {person: person + 1 for person in range(people)}, Random(seed)
    by_standings = seat(places, [], rng)
    assert list(chain(*by_standings)) == list(places)
    last = by_standings if same_as_before else seat(dict.fromkeys(places, 1), [], rng)
    order = list(chain(*seat(places, [last], rng)))
    assert all(abs(position - person) <= 1 for position, person in enumerate(order))
    moved = sum(position != person for position, person in enumerate(order))
    assert moved <= 2 * sum(set(table) in map(set, last) for table in by_standings)


@seeded
@given(seatings())
def test_no_swap_of_level_people_would_bring_more_new_rivals(case):
    places, rounds, _ = case
    earlier = list(chain(*rounds))
    tables = seat(places, [*rounds, []], Random(0))  # with no last round to avoid
    for one, other in combinations(tables, 2):
        for a, b in product(one, other):
            if places[a] == places[b]:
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
