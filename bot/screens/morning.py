"""The morning post."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from bot.daily.calendar import ONE_DAY, month_of, open_month
from bot.daily.news import News
from bot.daily.ranking import DayRank
from bot.locales import N_, Voice
from bot.screens import daily_lists
from bot.screens.parts import Screen, row, stacked, text

BEST_OF_THE_DAY, BEST_OF_THE_MONTH = 5, 3


def morning_post(news: News, last_before_a_rest: bool, t: Voice) -> Screen:
    lines = [f"### {daily_lists.champions(news.champions, t)}"] if news.champions else []
    if news.ranks:
        played = t.plural("{n} played yesterday", "{n} played yesterday", len(news.ranks))
        lines.append(f"📅 **{played}** · 🔥 " + t.duration(news.streak, "day"))
        lines += _best(news.ranks, t)
    else:
        about = N_("A memory game for one. It takes four minutes.")
        lines.append("📅 **" + t("Today's deal is ready") + "**")
        lines.append("-# " + t(about if news.last_played == date.min else N_("Nobody played yesterday.")))
    ended = open_month(news.day) != month_of(news.day)
    # In a quiet spell the month stands still, and its leaders would get a badge each morning for nothing.
    if news.month and (ended or news.day - news.last_played <= ONE_DAY):
        month = t.month(news.day)
        heading = t("{month} ended", month=month) if ended else t("{month} so far", month=month)
        first = (daily_lists.month_entry(rank) for rank in news.month[:BEST_OF_THE_MONTH])
        lines.append(f"-# {heading}: " + " · ".join(first))
    if last_before_a_rest:
        lines.append("-# " + t("I will be quiet here until someone plays."))
    return stacked(text(*lines), row(daily_lists.play(t)))


def _best(ranks: list[DayRank], t: Voice) -> Iterator[str]:
    """List the day's best. Their Multis are left out unless they broke a tie."""
    for rank in ranks[:BEST_OF_THE_DAY]:
        plain = replace(rank.score, multis=0)
        level = {other.score for other in ranks if replace(other.score, multis=0) == plain}
        yield daily_lists.day_line(rank if len(level) > 1 else replace(rank, score=plain), t)
