"""Who sits with whom (H17)."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations, islice, permutations, product
from random import Random

from bot.game.pieces import MAX_PLAYERS


def seat(points: Mapping[int, float], earlier: Iterable[Sequence[int]], rng: Random) -> list[list[int]]:
    """Share out two or more people with these points among tables, leaders first.

    People level on points are drawn by lot, and then change places for as long as that brings fewer pairs
    together again who have met at the `earlier` tables.
    """
    met = Counter(pair for table in earlier for pair in permutations(table, 2))
    order = iter(sorted(rng.sample(sorted(points), len(points)), key=lambda person: -points[person]))
    count = -(-len(points) // MAX_PLAYERS)
    size, larger = divmod(len(points), count)
    tables = [list(islice(order, size + (index < larger))) for index in range(count)]
    while any(_swap_for_new_rivals(one, other, points, met) for one, other in combinations(tables, 2)):
        pass
    return tables


def _swap_for_new_rivals(
    one: list[int], other: list[int], points: Mapping[int, float], met: Counter[tuple[int, int]]
) -> bool:
    """Swap two level people between these tables if fewer then meet again, and say whether it did."""

    def meetings(person: int, table: list[int], instead_of: int) -> int:
        return sum(met[person, rival] for rival in table if rival != instead_of)

    for (i, a), (j, b) in product(enumerate(one), enumerate(other)):
        staying = meetings(a, one, a) + meetings(b, other, b)
        swapped = meetings(b, one, a) + meetings(a, other, b)
        if points[a] == points[b] and swapped < staying:
            one[i], other[j] = b, a
            return True
    return False
