"""The daily deal's result, and what may be shown of it to others."""

from datetime import UTC, date, datetime, time, timedelta

from bot.game.pieces import Token, Variant
from bot.game.scoring import right_fields
from bot.game.state import Ending, Game
from bot.locales import Voice
from bot.screens import buttons, result, signs, words
from bot.screens.parts import Part, Screen, Style, button, row, stacked, text
from bot.table.kinds import DailyDeal
from bot.table.solo_score import SoloScore
from bot.table.view import TableView
from bot.tallies import DailyRank, DailyStats


def title(day: date, t: Voice) -> str:
    return f"📅 {t('Daily deal')} {day}"


def invitation(hourglass: int, t: Voice) -> Screen:
    """Draw the DM that waits in place of the card. It is plain text, so that its push can be read."""
    sentence = t(
        "📅 Your daily deal is ready. When you press the button, you have {duration} to learn your card.",
        duration=words.seconds(hourglass, t),
    )
    start = row(button(buttons.DAILY(), t("Show my card"), style=Style.GO))
    return Screen([start], plain=sentence, notifies=True)


def ending(view: TableView, daily: DailyDeal, game: Game, t: Voice) -> Screen:
    player, score = words.name(view, 0, t), SoloScore.of(game)
    notes = [t("Your card, then your board. Each field that matches is one point.")]
    if game.ending is Ending.STALLED:
        notes.append(t("No token was placed for ten rounds, so the game was scored as it stood."))
    return stacked(
        text(f"### 📅 {_verdict(player, score, daily.computer, t)}", *_scores(player, score, daily, t)),
        result.cards_and_boards(game, t),
        text(*(f"-# {note}" for note in notes), f"-# {title(daily.day, t)}. {_next_deal(daily.day, t)}"),
        _buttons(view.id, t),
    )


def played(view: TableView, daily: DailyDeal, game: Game, best: list[DailyRank], t: Voice) -> Screen:
    """Show today's result to someone who asks again. It may be on a shared screen, so it has no card."""
    scores = _scores(words.name(view, 0, t), SoloScore.of(game), daily, t)
    heading = text(f"### {title(daily.day, t)}", *scores, *_grid(game))
    return stacked(heading, *_best(best, t), text(f"-# {_next_deal(daily.day, t)}"), _buttons(view.id, t))


def used(day: date, best: list[DailyRank], t: Voice) -> Screen:
    """Tell someone that today's try is used, with no result."""
    heading = text(f"### {title(day, t)}", t("You have used today's try, and it has no result."))
    return stacked(heading, *_best(best, t), text(f"-# {_next_deal(day, t)}"))


def shared(view: TableView, daily: DailyDeal, game: Game, t: Voice) -> Screen:
    """Show a result to a channel, without giving the deal away."""
    lines = (
        f"**{title(daily.day, t)}**",
        f"{words.name(view, 0, t)} · {_score_line(daily, game, t)}",
        *_grid(game),
    )
    invitation = "-# " + t("Try it with `/pstro daily`. The replay opens when the day is over.")
    return stacked(text(*lines, invitation), row(button(buttons.REPLAY(view.id), t("Replay"))))


def to_copy(daily: DailyDeal, game: Game, t: Voice) -> Screen:
    """Give a result as text to paste anywhere."""
    lines = [f"Pstro! 📅 {daily.day}", _score_line(daily, game, t), *_grid(game)]
    return stacked(text(t("Copy this, and paste it wherever you like:"), "```", *lines, "```"))


def record(found: DailyStats, t: Voice) -> list[str]:
    """Give the lines about the daily deal in a person's stats."""
    return [
        f"**📅 {t('Daily deal')}:** " + t.plural("{n} game", "{n} games", found.days),
        f"{_streak(found.streak, t)} · " + t("longest: {days}", days=found.longest_streak),
        t("Best: {score}", score=_brief(found.best, t)),
    ]


def _verdict(player: str, own: SoloScore, computer: SoloScore, t: Voice) -> str:
    if own.order() < computer.order():
        return t("{player} beats the computer!", player=player)
    if own.right == Variant.HARD.fields:
        return t("{player} has every field right!", player=player)
    return t("{player} has finished the deal", player=player)


def _scores(player: str, own: SoloScore, daily: DailyDeal, t: Voice) -> list[str]:
    return [
        " · ".join([player, f"**{words.points(own.right, t)}**", *_tie_breaks(own, t)]),
        "🤖 " + t("Hard computer: {score}", score=_brief(daily.computer, t)),
        _streak(daily.streak, t),
    ]


def _brief(score: SoloScore, t: Voice) -> str:
    return " · ".join([f"{score.right}/{Variant.HARD.fields}", *_tie_breaks(score, t)])


def _tie_breaks(score: SoloScore, t: Voice) -> list[str]:
    return [f"{score.multis}🌈"] * bool(score.multis) + [t.plural("{n} turn", "{n} turns", score.turns)]


def _streak(days: int, t: Voice) -> str:
    return "🔥 " + t.plural("Streak: {n} day", "Streak: {n} days", days)


def _score_line(daily: DailyDeal, game: Game, t: Voice) -> str:
    """Give the score and the streak in one short line."""
    return signs.always_plain(f"{_brief(SoloScore.of(game), t)} · 🔥{daily.streak}")


def _grid(game: Game) -> list[str]:
    """Mark each field right or wrong, without showing any colour."""
    (seat,) = game.seats
    marks = [
        words.EMPTY_FIELD if token is None else "🌈" if token is Token.MULTI else "✅" if right else "❌"
        for token, right in zip(seat.board, right_fields(seat.card, seat.board), strict=True)
    ]
    return [signs.always_plain("".join(row)) for row in words.rows_of(marks)]


def _best(best: list[DailyRank], t: Voice) -> list[Part]:
    # The backslash stops Discord from renumbering shared places as a list.
    lines = [f"{rank.place}\\. {words.mention(rank.user_id)} · {_brief(rank.score, t)}" for rank in best]
    return [text("**" + t("Today's best on this server") + "**", *lines)] if best else []


def _next_deal(day: date, t: Voice) -> str:
    midnight = datetime.combine(day + timedelta(1), time(), UTC)
    return t("A new deal comes every day at {time}.", time=f"<t:{midnight.timestamp():.0f}:t>")


def _buttons(game_id: int, t: Voice) -> Part:
    return row(button(buttons.SHARE(game_id), t("Share"), style=Style.GO), *result.review_buttons(game_id, t))
