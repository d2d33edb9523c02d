"""What H15 promises of ratings, for two to four players and every pattern of shared places."""

from itertools import combinations, product

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from bot.tallies import Rating, rate

seeded = settings(derandomize=True, deadline=None, max_examples=25)

# Every order in which the seats can finish, such as (3, 1, 1, 4).
FINISHES = sorted(
    {
        tuple(1 + sum(other > own for other in scores) for own in scores)
        for players in (2, 3, 4)
        for scores in product(range(players), repeat=players)
    }
)
NEWCOMER, VETERAN, WEAK = Rating(), Rating(47.3, 2.0), Rating(5.0, 2.0)

ratings = st.builds(Rating, st.floats(-10, 70), st.floats(0.5, NEWCOMER.sigma))
tables = st.lists(ratings, min_size=4, max_size=4)


def test_every_pattern_is_covered():
    assert len(FINISHES) == 3 + 13 + 75  # the ordered Bell numbers


@seeded
@given(ratings)
@example(NEWCOMER)
def test_from_equal_ratings_a_better_place_never_gains_less(rating):
    for places in FINISHES:
        after = [each.points for each in rate([rating] * len(places), list(places))]
        for (place, points), (worse, its_points) in combinations(sorted(zip(places, after, strict=True)), 2):
            assert points >= its_points if place < worse else points == its_points, places


@seeded
@given(tables)
@example([VETERAN, WEAK, WEAK, WEAK])
def test_an_unshared_first_place_never_lowers_the_rating_shown(before):
    for places in FINISHES:
        if places.count(1) == 1:
            winner = places.index(1)
            assert rate(before[: len(places)], list(places))[winner].points >= before[winner].points, places


@seeded
@given(tables)
@example([WEAK, VETERAN, VETERAN, VETERAN])
@example([NEWCOMER, VETERAN, VETERAN, VETERAN])
def test_leaving_never_raises_it_whoever_else_leaves(before):
    for places in FINISHES:
        leavers = [seat for seat, place in enumerate(places) if place == max(places) > 1]
        after = rate(before[: len(places)], list(places), leavers)
        assert all(after[seat].points <= before[seat].points for seat in leavers), places


@pytest.mark.parametrize(
    ("places", "points"),
    [([1, 2], [1138, 927]), ([1, 2, 3, 4], [1138, 1067, 997, 927]), ([1, 1, 3, 4], [1102, 1102, 997, 927])],
)
def test_newcomers_get_what_the_manual_says(places, points):
    assert [each.points for each in rate([NEWCOMER] * len(places), places)] == points
