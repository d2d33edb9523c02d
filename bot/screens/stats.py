"""A person's stats."""

from datetime import date
from functools import partial

from bot.computer.memory import Level
from bot.daily.ranking import DailyStats, MonthRank
from bot.game.pieces import Variant
from bot.locales import Voice, capitalised
from bot.pictures.trend import CARD_MARK, POOL_MARK, draw_trend
from bot.screens import daily_lists, words
from bot.screens.parts import Picture, Screen, notice, stacked, text
from bot.tallies import RatingRank, Stats, Tally, category


def stats(user_id: int, found: Stats, month: list[MonthRank], months_won: list[date], t: Voice) -> Screen:
    player = words.mention(user_id)
    deals = [*daily_lists.months_won(months_won, t), *daily_lists.own_month(month, user_id, t)]
    if not found.tallies and not deals:
        return notice(
            t(
                "{player} has not finished a game on this server yet. Start one with `/pstro start`, "
                "with friends or against the computer.",
                player=player,
            )
        )
    lines = ["### " + t("{player} on this server", player=player), *deals]
    if found.rating is not None:
        lines.append(t("Rating: **{points}**", points=found.rating))
    return _with_tallies(lines, found, t)


def private_stats(found: Stats, deals: DailyStats | None, months_won: list[date], t: Voice) -> Screen:
    if not found.tallies and not deals:
        return notice(t("You have not finished a game here yet. Try `/pstro start` or `/pstro daily`."))
    lines = ["### " + t("Your private games"), *(daily_lists.own_deals(deals, t) if deals else ())]
    return _with_tallies([*lines, *daily_lists.months_won(months_won, t)], found, t)


def _with_tallies(heading: list[str], found: Stats, t: Voice) -> Screen:
    lines = list(heading)
    for variant in Variant:
        if tally := found.tallies.get(category(variant)):
            lines.append(f"**{capitalised(t(words.VARIANT_NAMES[variant]))}:** {record(tally, t)}")
            marks = {"card_mark": words.EMOJI[CARD_MARK], "pool_mark": words.EMOJI[POOL_MARK]}
            shares = {"card": _percent(tally.accuracy.card, t), "pool": _percent(tally.accuracy.pool, t)}
            lines.append(
                t("{card_mark} card accuracy {card}\n{pool_mark} pool recall {pool}", **marks, **shares)
            )
    against = [
        f"🤖 {t(words.LEVEL_NAMES[level])}: {record(tally, t)}"
        for level in Level
        if (tally := found.tallies.get(category(level)))
    ]
    if against:
        lines += ["**" + t("Against the computer") + "**", *against]
    if not found.trend:  # there is no game, or each was forfeited
        return stacked(text(*lines))
    card, pool = [game.card for game in found.trend], [game.pool for game in found.trend]
    alt = t(
        "A chart of recent games, oldest first. Card accuracy: {card}. Pool recall: {pool}.",
        card=", ".join(_percent(share, t) for share in card),
        pool=", ".join(_percent(share, t) for share in pool),
    )
    picture = Picture("trend.png", alt, partial(draw_trend, card, pool, t.percent))
    caption = t.plural("The chart shows {n} game.", "The chart shows the last {n} games.", len(found.trend))
    meaning = t(
        "Accuracy: colours put on the right field. Recall: matches found again after they were shown."
    )
    return stacked(text(*lines), picture, text(f"-# {caption} {meaning}"))


def record(tally: Tally | RatingRank, t: Voice) -> str:
    return t.plural("{n} game", "{n} games", tally.games) + ", " + t.plural("{n} win", "{n} wins", tally.wins)


def _percent(share: float | None, t: Voice) -> str:
    return "–" if share is None else t.percent(share)
