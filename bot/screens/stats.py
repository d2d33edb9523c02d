"""Stats and the leaderboard."""

from functools import partial

from bot.computer.memory import Level
from bot.game.pieces import Variant
from bot.locales import Voice
from bot.pictures.trend import CARD_MARK, POOL_MARK, draw_trend
from bot.screens import buttons, daily, words
from bot.screens.parts import Picture, Screen, button, notice, row, stacked, text
from bot.tallies import DailyStats, Leaderboard, RatingRank, Stats, Tally, category


def stats(user_id: int, found: Stats, t: Voice) -> Screen:
    player = words.mention(user_id)
    if not found.tallies:
        return notice(
            t(
                "{player} has not finished a game on this server yet. Start one with `/pstro start`, "
                "with friends or against the computer.",
                player=player,
            )
        )
    lines = ["### " + t("{player} on this server", player=player)]
    if found.rating is not None:
        lines.append(t("Rating: **{points}**", points=found.rating))
    return _with_tallies(lines, found, t)


def private_stats(found: Stats, deals: DailyStats | None, t: Voice) -> Screen:
    if not found.tallies and not deals:
        return notice(t("You have not finished a game here yet. Try `/pstro start` or `/pstro daily`."))
    lines = ["### " + t("Your private games"), *(daily.record(deals, t) if deals else ())]
    return _with_tallies(lines, found, t) if found.tallies else stacked(text(*lines))


def _with_tallies(heading: list[str], found: Stats, t: Voice) -> Screen:
    lines = list(heading)
    for variant in Variant:
        if tally := found.tallies.get(category(variant)):
            lines.append(f"**{t(words.VARIANT_NAMES[variant]).capitalize()}:** {_record(tally, t)}")
            marks = {"card_mark": words.EMOJI[CARD_MARK], "pool_mark": words.EMOJI[POOL_MARK]}
            shares = {"card": _percent(tally.accuracy.card), "pool": _percent(tally.accuracy.pool)}
            lines.append(
                t("{card_mark} card accuracy {card}\n{pool_mark} pool recall {pool}", **marks, **shares)
            )
    against = [
        f"🤖 {t(words.LEVEL_NAMES[level])}: {_record(tally, t)}"
        for level in Level
        if (tally := found.tallies.get(category(level)))
    ]
    if against:
        lines += ["**" + t("Against the computer") + "**", *against]
    if not found.trend:  # every game was forfeited
        return stacked(text(*lines))
    card, pool = [game.card for game in found.trend], [game.pool for game in found.trend]
    alt = t(
        "A chart of recent games, oldest first. Card accuracy: {card}. Pool recall: {pool}.",
        card=", ".join(map(_percent, card)),
        pool=", ".join(map(_percent, pool)),
    )
    picture = Picture("trend.png", alt, partial(draw_trend, card, pool))
    caption = t.plural("The chart shows {n} game.", "The chart shows the last {n} games.", len(found.trend))
    meaning = t(
        "Accuracy: colours put on the right field. Recall: matches found again after they were shown."
    )
    return stacked(text(*lines), picture, text(f"-# {caption} {meaning}"))


def leaderboard(board: Leaderboard, t: Voice) -> Screen:
    rated = "-# " + t("Only games with no computer and no helped player are rated.")
    if not board.ranks:
        invitation = t("Nobody is ranked here yet. Type `/pstro start` and play with a friend!")
        return stacked(text(invitation, rated))
    own = t("You are not ranked yet.")
    if board.own:
        place, points = board.own.place, board.own.points
        own = t("Your place: **{place}**, with a rating of {points}.", place=place, points=points)
    heading = "### 🏆 " + t("Leaderboard") + (f" ({board.page + 1}/{board.pages})" if board.pages > 1 else "")
    parts = [text(heading, *(_rank_line(rank, t) for rank in board.ranks)), text(own, rated)]
    if board.pages > 1:
        first, last = board.page == 0, board.page + 1 == board.pages
        back = button(buttons.LEADERBOARD(max(board.page - 1, 0)), t("Back"), disabled=first)
        parts.append(row(back, button(buttons.LEADERBOARD(board.page + 1), t("Next"), disabled=last)))
    return Screen(parts)


def _rank_line(rank: RatingRank, t: Voice) -> str:
    # The backslash stops Discord from renumbering shared places as a list.
    rating = t("rating **{points}**", points=rank.points)
    return f"{rank.place}\\. {words.mention(rank.user_id)} · {rating}\n-# {_record(rank, t)}"


def _record(tally: Tally | RatingRank, t: Voice) -> str:
    return t.plural("{n} game", "{n} games", tally.games) + ", " + t.plural("{n} win", "{n} wins", tally.wins)


def _percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.0%}"
