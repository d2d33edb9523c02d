"""What a morning post tells."""

from dataclasses import dataclass
from datetime import date

from bot.daily.ranking import Champions, DayRank, MonthRank


@dataclass(frozen=True, slots=True)
class News:
    """A server's lists at the close of one day."""

    day: date
    ranks: list[DayRank]
    streak: int  # days in a row with a finisher, up to this one
    last_played: date  # the latest day with a finisher, or `date.min`
    month: list[MonthRank]  # of this day's month, up to this day
    champions: Champions | None  # of the last month that has ended
