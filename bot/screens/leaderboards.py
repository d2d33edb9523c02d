"""The three boards of /pstro leaderboard."""

from collections.abc import Callable, Sequence
from datetime import date
from functools import partial
from typing import TypeVar

from bot.daily.ranking import DAYS_COUNTED, DayRank, MonthRank
from bot.locales import N_, Voice, capitalised
from bot.screens import buttons, daily, daily_lists, stats, words
from bot.screens.buttons import Ranking
from bot.screens.parts import Part, Screen, button, row, text
from bot.tallies import PAGE_SIZE, Leaderboard, RatingRank, nearest_page

BOARD_NAMES = {Ranking.RATING: N_("rating"), Ranking.TODAY: N_("today"), Ranking.MONTH: N_("month")}

_Rank = TypeVar("_Rank", DayRank, MonthRank)


def rating(board: Leaderboard, t: Voice) -> Screen:
    rated = "-# " + t("Only games with no computer and no helped player are rated.")
    others = row(*_other_boards(Ranking.RATING, t))
    if not board.ranks:
        invitation = t("Nobody is ranked here yet. Type `/pstro start` and play with a friend!")
        return Screen([text(invitation, rated), others])
    own = t("You are not ranked yet.")
    if board.own:
        place, points = board.own.place, board.own.points
        own = t("Your place: **{place}**, with a rating of {points}.", place=place, points=points)
    heading = _heading("🏆 " + t("Leaderboard"), board.page, board.pages)
    ranks = text(heading, *(_rating_line(rank, t) for rank in board.ranks))
    paging = _paging(buttons.LEADERBOARD, board.page, board.pages, t)
    return Screen([ranks, text(own, rated), *paging, others])


def today(day: date, ranks: list[DayRank], user_id: int, page: int, tried: bool, t: Voice) -> Screen:
    """Show today's list. `tried` says whether the reader has used today's try, wherever that was."""
    own = next((rank for rank in ranks if rank.user_id == user_id), None)
    if own:
        place = t("Your place: **{place}** of {count}.", place=own.place, count=len(ranks))
    elif tried:
        place = t("You are not on this list. It has only finished tries that were begun on this server.")
    else:
        place = t("You have not played today.") if ranks else t("Nobody has played here today. Be the first!")
    notes = [place, "-# " + t(daily.WHAT_COUNTS)]
    return _list(Ranking.TODAY, daily.title(day, t), ranks, daily_lists.day_line, notes, page, tried, t)


def month(
    day: date, ranks: list[MonthRank], last_month: str, user_id: int, page: int, tried: bool, t: Voice
) -> Screen:
    """Show the month up to this day, and a line about the champions of the one before."""
    own = next((rank for rank in ranks if rank.user_id == user_id), None)
    if own:
        points = words.points(own.points, t)
        place = t(
            "Your place: **{place}** of {count}, with {points}.",
            place=own.place,
            count=len(ranks),
            points=points,
        )
    else:
        place = t("You have no points here this month.") if ranks else t("Nobody has played here this month.")
    rule = t(
        "Each daily deal played from this server gives 1 to 10 points, by how many you beat. "
        "Your best {days} days count, today as it stands. Days won 🥇 break a tie.",
        days=DAYS_COUNTED,
    )
    notes = [place, last_month, f"-# {rule}"]
    title = "📅 " + t("{month} so far", month=t.month(day))
    return _list(Ranking.MONTH, title, ranks, daily_lists.month_line, notes, page, tried, t)


def _list(
    shown: Ranking,
    title: str,
    ranks: Sequence[_Rank],
    line: Callable[[_Rank, Voice], str],
    notes: list[str],
    page: int,
    tried: bool,
    t: Voice,
) -> Screen:
    page, pages = nearest_page(page, len(ranks))
    lines = (line(rank, t) for rank in ranks[page * PAGE_SIZE : (page + 1) * PAGE_SIZE])
    paging: list[Part] = _paging(partial(buttons.RANKING, shown), page, pages, t)
    ways_on = row(*_other_boards(shown, t), *[daily_lists.play(t)] * (not tried))
    return Screen([text(_heading(title, page, pages), *lines), text(*notes), *paging, ways_on])


def _heading(title: str, page: int, pages: int) -> str:
    return f"### {title}" + (f" ({page + 1}/{pages})" if pages > 1 else "")


def _paging(to_page: Callable[[int], str], page: int, pages: int, t: Voice) -> list[Part]:
    back = button(to_page(max(page - 1, 0)), t("Back"), disabled=page == 0)
    return [row(back, button(to_page(page + 1), t("Next"), disabled=page + 1 == pages))] * (pages > 1)


def _other_boards(shown: Ranking, t: Voice) -> list[Part]:
    others = {board: name for board, name in BOARD_NAMES.items() if board is not shown}
    return [button(buttons.RANKING(board, 0), capitalised(t(name))) for board, name in others.items()]


def _rating_line(rank: RatingRank, t: Voice) -> str:
    points = t("rating **{points}**", points=rank.points)
    return f"{words.place(rank.place)} {words.mention(rank.user_id)} · {points}\n-# {stats.record(rank, t)}"
