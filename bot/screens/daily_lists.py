"""A server's lists of the daily deal, and the lines that they share with the morning post and the stats."""

from collections.abc import Sequence
from datetime import date

from bot.daily.ranking import Champions, DailyStats, DayRank, MonthRank
from bot.game.pieces import Variant
from bot.locales import N_, Voice
from bot.screens import buttons, words
from bot.screens.parts import Part, Style, button
from bot.table.solo_score import SoloScore

MOST_CHAMPIONS_NAMED, MOST_MONTHS_NAMED = 5, 12


def play(t: Voice) -> Part:
    return button(buttons.DAILY(), t("Play"), style=Style.GO)


def score(of: SoloScore, t: Voice) -> str:
    return " · ".join([f"{of.right}/{Variant.HARD.fields}", *tie_breaks(of, t)])


def tie_breaks(of: SoloScore, t: Voice) -> list[str]:
    return [t.plural("{n} turn", "{n} turns", of.turns)] + [f"{of.multis}🌈"] * bool(of.multis)


def streak(days: int, t: Voice) -> str:
    return "🔥 " + t.plural("Streak: {n} day", "Streak: {n} days", days)


def day_line(rank: DayRank, t: Voice) -> str:
    return f"{words.place(rank.place)} {words.mention(rank.user_id)} · {score(rank.score, t)}"


def month_line(rank: MonthRank, t: Voice) -> str:
    won = f" · 🥇{rank.days_won}" * bool(rank.days_won)
    return (
        f"{words.place(rank.place)} {words.mention(rank.user_id)} · **{words.points(rank.points, t)}**{won}"
    )


def own_month(ranks: list[MonthRank], user_id: int, t: Voice) -> list[str]:
    """Give the line of a person's stats with their place this month, if they have one."""
    sentence = N_("📅 **Daily deal this month:** place {place} of {count}, with {points}")
    own = (rank for rank in ranks if rank.user_id == user_id)
    return [t(sentence, place=r.place, count=len(ranks), points=words.points(r.points, t)) for r in own]


def month_entry(rank: MonthRank) -> str:
    return f"{words.mention(rank.user_id)}\u00a0{rank.points}"


def champions(won: Champions, t: Voice) -> str:
    names = ", ".join(map(words.mention, won.user_ids[:MOST_CHAMPIONS_NAMED]))
    if (more := len(won.user_ids) - MOST_CHAMPIONS_NAMED) > 0:
        names += f" +{more}"
    sentence = N_("{month}'s champions: {names}") if won.user_ids[1:] else N_("{month}'s champion: {names}")
    return "🏆 " + t(sentence, month=t.month(won.month), names=names)


def champions_to_come(month: date, at: int, t: Voice) -> str:
    return "🏆 " + t("{month}'s champion is named at {time}.", month=t.month(month), time=f"<t:{at}:t>")


def months_won(months: Sequence[date], t: Voice) -> list[str]:
    """Give the line of a person's stats that lists these months, if there are any."""
    named = ", ".join(map(t.month_and_year, months[:MOST_MONTHS_NAMED]))
    named += "…" * (len(months) > MOST_MONTHS_NAMED)
    won = t.plural("**{n} month won:** {months}", "**{n} months won:** {months}", len(months), months=named)
    return [f"🏆 {won}"] if months else []


def own_deals(found: DailyStats, t: Voice) -> list[str]:
    """Give the lines about the daily deal in a person's stats."""
    return [
        f"**📅 {t('Daily deal')}:** " + t.plural("{n} game", "{n} games", found.days),
        f"{streak(found.streak, t)} · " + t("longest: {days}", days=found.longest_streak),
        t("Best: {score}", score=score(found.best, t)),
    ]
