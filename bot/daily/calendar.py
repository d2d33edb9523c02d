"""The daily deal's days: which one it is, when its lists close, and streaks (H16, H18)."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from typing import Self
from zoneinfo import ZoneInfo

ONE_DAY = timedelta(1)
MORNING = time(9)  # when yesterday's lists close, and the morning post is due
MISSED_DAYS_FORGIVEN = 1  # in a row, in a person's streak. A server's streak forgives none.


@dataclass(frozen=True, slots=True)
class Calendar:
    """Turns times of day into the days of the host's zone. It is stored, to tell when the zone changes."""

    zone: ZoneInfo
    # A change of zone never takes the days back before these, or a deal that is over would open again.
    earliest_today: date = date.min
    earliest_closed: date = date.min
    excused: frozenset[date] = frozenset()  # days that a change of zone cut short or skipped

    def today(self, now: float) -> date:
        return max(datetime.fromtimestamp(now, self.zone).date(), self.earliest_today)

    def last_closed(self, now: float) -> date:
        """Give the latest day for whose lists it is too late."""
        yesterday = datetime.fromtimestamp(now, self.zone).date() - ONE_DAY
        closed = yesterday if now >= self.closes_at(yesterday) else yesterday - ONE_DAY
        return max(closed, self.earliest_closed)

    def ends_at(self, day: date) -> int:
        """Give the time at which the next day's deal comes."""
        return round(datetime.combine(day + ONE_DAY, time(), self.zone).timestamp())

    def closes_at(self, day: date) -> int:
        return round(datetime.combine(day + ONE_DAY, MORNING, self.zone).timestamp())

    def moved_to(self, zone: ZoneInfo, now: float) -> Self:
        """Give the calendar that follows another zone from now on."""
        today = self.today(now)
        moved = replace(self, zone=zone, earliest_today=today, earliest_closed=self.last_closed(now))
        if moved.ends_at(today) >= self.ends_at(today):
            return moved
        return replace(moved, excused=self.excused | {today, *_between(today, moved.today(now) + ONE_DAY)})

    def missed(self, played: date, until: date) -> int:
        """Count the days after the one and before the other that were there to be played."""
        return max(0, (until - played).days - 1) - sum(played < day < until for day in self.excused)

    def streaks(self, played: Collection[date]) -> dict[date, int]:
        """Give a person's streak on each day that they played."""
        streaks: dict[date, int] = {}
        last = None
        for day in sorted(played):
            streaks[day] = streaks[last] + 1 if last and self.carries_on(last, day) else 1
            last = day
        return streaks

    def carries_on(self, last_played: date, day: date) -> bool:
        """Say whether playing on this day adds to a person's streak, and does not start a new one."""
        return self.missed(last_played, day) <= MISSED_DAYS_FORGIVEN


def month_of(day: date) -> date:
    """Give a day's month, as its first day."""
    return day.replace(day=1)


def open_month(last_closed: date) -> date:
    """Give the earliest month that still has an open day."""
    return month_of(last_closed + ONE_DAY)


def month_before(month: date) -> date:
    return month_of(month - ONE_DAY)


def _between(after: date, before: date) -> Iterator[date]:
    return (after + timedelta(days) for days in range(1, (before - after).days))
