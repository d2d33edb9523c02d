"""The places of a day (H16), and the points and places of a month (H18)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from heapq import nlargest
from typing import NamedTuple, TypeVar

from bot.table.solo_score import SoloScore

POINTS_FOR_FINISHING, POINTS_FOR_WINNING = 1, 9
DAYS_COUNTED = 20

_Order = TypeVar("_Order", bound=tuple[int, ...])


@dataclass(frozen=True, slots=True)
class DayRank:
    """One line of a day's list."""

    place: int
    user_id: int
    score: SoloScore


class DayPoints(NamedTuple):
    """What one day gives one person towards the month."""

    user_id: int
    points: int
    won: bool


@dataclass(frozen=True, slots=True)
class MonthRank:
    """One line of a month's list."""

    place: int
    user_id: int
    points: int
    days_won: int


@dataclass(frozen=True, slots=True)
class Champions:
    """Who won a month on a server. There are several if they tied on points and on days won."""

    month: date
    user_ids: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class DailyStats:
    """A person's record at the daily deal, from the tries that were played to their end."""

    days: int
    streak: int  # it stands for as long as playing today would carry it on
    longest_streak: int
    best: SoloScore


def rank_day(scores: Mapping[int, SoloScore]) -> list[DayRank]:
    """Rank the scores of a day, which are given by user id. Those who tie stay in the order given."""
    places = _places({user_id: score.order() for user_id, score in scores.items()})
    return [DayRank(place, user_id, scores[user_id]) for user_id, place in places.items()]


def points_of_day(ranks: list[DayRank]) -> list[DayPoints]:
    """Give each finisher's points, by the share of the others behind them. A shared place counts half."""
    level, others = Counter(rank.place for rank in ranks), len(ranks) - 1

    def points(place: int) -> int:
        behind = len(ranks) - (place - 1) - level[place]
        halves = 2 * behind + level[place] - 1
        # In whole numbers, so that a half is always rounded up.
        return POINTS_FOR_FINISHING + (
            (POINTS_FOR_WINNING * halves + others) // (2 * others) if others else 0
        )

    return [DayPoints(rank.user_id, points(rank.place), rank.place == 1) for rank in ranks]


def rank_month(days: Iterable[DayPoints]) -> list[MonthRank]:
    """Rank a month by each person's best days, and then by days won."""
    by_person: dict[int, list[DayPoints]] = defaultdict(list)
    for day in days:
        by_person[day.user_id].append(day)
    points = {each: sum(nlargest(DAYS_COUNTED, (d.points for d in own))) for each, own in by_person.items()}
    won = {each: sum(day.won for day in own) for each, own in by_person.items()}
    places = _places({each: (-points[each], -won[each]) for each in by_person})
    return [MonthRank(place, each, points[each], won[each]) for each, place in places.items()]


def _places(orders: Mapping[int, _Order]) -> dict[int, int]:
    """Give each user id's place, best first. Equals share a place."""
    first_with: dict[_Order, int] = {}
    in_order = enumerate(sorted(orders, key=orders.__getitem__), start=1)
    return {user_id: first_with.setdefault(orders[user_id], position) for position, user_id in in_order}
