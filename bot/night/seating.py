"""Who sits with whom (H17)."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain, combinations, islice, permutations, product
from random import Random

from bot.game.pieces import MAX_PLAYERS

Seating = Sequence[Sequence[int]]  # the people at each table of one round


def seat(places: Mapping[int, int], earlier: Sequence[Seating], rng: Random) -> list[list[int]]:
    """Share out two or more people with these places in the standings among tables, leaders first.

    People who share a place are drawn by lot, and then change seats for as long as that brings fewer pairs
    together again who have met in the `earlier` rounds. Last, no table is left as it was a round ago.
    """
    met = Counter(pair for table in chain(*earlier) for pair in permutations(table, 2))
    order = iter(sorted(rng.sample(sorted(places), len(places)), key=places.__getitem__))
    count = -(-len(places) // MAX_PLAYERS)
    size, larger = divmod(len(places), count)
    tables = [list(islice(order, size + (index < larger))) for index in range(count)]
    while any(_swap_for_new_rivals(one, other, places, met) for one, other in combinations(tables, 2)):
        pass
    return _without_repeats(tables, earlier[-1] if earlier else ())


def _without_repeats(tables: list[list[int]], last_round: Seating) -> list[list[int]]:
    """Swap the fewest neighbours in the standings that leave the fewest tables as in the last round."""
    before, borders = set(map(frozenset, last_round)), range(len(tables) - 1)
    choices = (chosen for swaps in range(len(tables)) for chosen in combinations(borders, swaps))
    seatings = (_swapped_at(tables, chosen) for chosen in choices)
    return min(seatings, key=lambda seating: sum(frozenset(table) in before for table in seating))


def _swapped_at(tables: list[list[int]], borders: Sequence[int]) -> list[list[int]]:
    """Have the last person of each of these tables change seats with the first of the next."""
    tables = [list(table) for table in tables]
    for upper in borders:
        tables[upper][-1], tables[upper + 1][0] = tables[upper + 1][0], tables[upper][-1]
    return tables


def _swap_for_new_rivals(
    one: list[int], other: list[int], places: Mapping[int, int], met: Counter[tuple[int, int]]
) -> bool:
    """Swap two level people between these tables if fewer then meet again, and say whether it did."""

    def meetings(person: int, table: list[int], instead_of: int) -> int:
        return sum(met[person, rival] for rival in table if rival != instead_of)

    for (i, a), (j, b) in product(enumerate(one), enumerate(other)):
        staying = meetings(a, one, a) + meetings(b, other, b)
        swapped = meetings(b, one, a) + meetings(a, other, b)
        if places[a] == places[b] and swapped < staying:
            one[i], other[j] = b, a
            return True
    return False
