"""The daily deal's result, and what may be shown of it to others."""

from dataclasses import dataclass
from datetime import date

from bot.daily.ranking import DayRank
from bot.engine.venue import ServerChannel
from bot.game.pieces import Token, Variant
from bot.game.scoring import right_fields
from bot.game.state import Ending, Game
from bot.locales import N_, Voice
from bot.screens import buttons, daily_lists, result, signs, words
from bot.screens.parts import Part, Screen, Style, button, row, stacked, text
from bot.table.kinds import DailyDeal
from bot.table.solo_score import SoloScore
from bot.table.view import TableView

BEST_SHOWN = 5
WHAT_COUNTS = N_("Most fields right wins, then fewest turns, then fewest 🌈.")


@dataclass(frozen=True, slots=True)
class Today:
    """The day, its end and its list, as shown to someone who has used their try."""

    day: date
    next_deal_at: int
    ranks: list[DayRank]  # of the server on which they ask


def title(day: date, t: Voice) -> str:
    return f"📅 {t('Daily deal')} · {t.day(day)}"


def welcome(origin: ServerChannel | None, t: Voice) -> str:
    """Say what counts, and who will see the result."""
    seen = _listed(origin, t) if origin else t("Begun in this DM, it is on no server's lists.")
    return f"📅 {t('One deal for everyone today, and one try.')} {t(WHAT_COUNTS)}\n{seen}"


def invitation(daily: DailyDeal, t: Voice) -> Screen:
    """Draw the DM that waits in place of the card. It is plain text, so that its push can be read."""
    sentence = t(
        "📅 Your daily deal is ready. When you press the button, you have {duration} to learn your card.",
        duration=t.duration(daily.hourglass, "second"),
    )
    if daily.origin:
        way_out = t("To stay off them, type `/pstro stop` here, and then `/pstro daily`.")
        sentence += f"\n-# {_listed(daily.origin, t)} {way_out}"
    start = row(button(buttons.DAILY(), t("Show my card"), style=Style.GO))
    return Screen([start], plain=sentence, notifies=True)


def ending(view: TableView, daily: DailyDeal, game: Game, t: Voice) -> Screen:
    player, score, placing = words.name(view, 0, t), SoloScore.of(game), daily.placing
    notes = [t("Your card, then your board. Each field that matches is one point.")]
    if game.ending is Ending.STALLED:
        notes.append(t("No token was placed for ten rounds, so the game was scored as it stood."))
    lines = _scores(player, score, daily, _place_at_the_end(daily, t), t)
    if placing:
        lines.append(_next_deal(placing.next_deal_at, t))
    return stacked(
        text(f"### 📅 {_verdict(player, score, daily.computer, t)}", *lines),
        result.cards_and_boards(game, t),
        text(*(f"-# {note}" for note in (*notes, title(daily.day, t)))),
        _buttons(view.id, t),
    )


def played(
    view: TableView, daily: DailyDeal, game: Game, today: Today, place: tuple[int, int] | None, t: Voice
) -> Screen:
    """Show today's result to someone who asks again. It may be on a shared screen, so it has no card.

    `place` is theirs now and the number of finishers, or None on a server that they did not play from.
    """
    elsewhere = "-# " + t("You did not begin it on this server, so it is not on its lists.")
    standing = _place(*place, daily, t) if place else elsewhere
    scores = _scores(words.name(view, 0, t), SoloScore.of(game), daily, standing, t)
    heading = text(f"### {title(daily.day, t)}", *scores, _next_deal(today.next_deal_at, t), *_grid(game))
    return stacked(heading, *_best(today, t), _buttons(view.id, t))


def used(today: Today, t: Voice) -> Screen:
    """Tell someone that today's try is used, with no result."""
    no_result = t("You have used today's try, and it has no result.")
    heading = text(f"### {title(today.day, t)}", no_result, _next_deal(today.next_deal_at, t))
    return stacked(heading, *_best(today, t))


def shared(view: TableView, daily: DailyDeal, game: Game, t: Voice) -> Screen:
    """Show a result to a channel, without giving the deal away."""
    lines = (
        f"**{title(daily.day, t)}**",
        f"{words.name(view, 0, t)} · {_score_line(daily, game, t)}",
        *_grid(game),
        "-# " + t("The replay opens when the day is over."),
    )
    return stacked(text(*lines), row(daily_lists.play(t), button(buttons.REPLAY(view.id), t("Replay"))))


def to_copy(daily: DailyDeal, game: Game, t: Voice) -> Screen:
    """Give a result as text to paste anywhere."""
    lines = [f"Pstro! 📅 {t.day(daily.day)}", _score_line(daily, game, t), *_grid(game)]
    return stacked(text(t("Copy this, and paste it wherever you like:"), "```", *lines, "```"))


def _listed(origin: ServerChannel, t: Voice) -> str:
    return t(
        "You asked in {channel}, so your name and score go on that server's lists, "
        "and may be in its morning post.",
        channel=f"<#{origin.channel_id}>",
    )


def _verdict(player: str, own: SoloScore, computer: SoloScore, t: Voice) -> str:
    right = f"{own.right}/{Variant.HARD.fields}"
    if own.order() < computer.order():
        return t("{player} has {right} right, and beats the computer!", player=player, right=right)
    return t("{player} has {right} right", player=player, right=right) + "!" * (
        own.right == Variant.HARD.fields
    )


def _scores(player: str, own: SoloScore, daily: DailyDeal, place: str, t: Voice) -> list[str]:
    return [
        " · ".join([player, f"**{words.points(own.right, t)}**", *daily_lists.tie_breaks(own, t)]),
        "🤖 " + t("Hard computer: {score}", score=daily_lists.score(daily.computer, t)),
        place,
        daily_lists.streak(daily.streak, t),
    ]


def _place_at_the_end(daily: DailyDeal, t: Voice) -> str:
    if daily.placing is None:  # an older release ended it
        return ""
    if daily.placing.place is None:
        return "⌛ " + t("It ended too late for that day's lists.")
    return _place(daily.placing.place, daily.placing.finishers, daily, t)


def _place(place: int, count: int, daily: DailyDeal, t: Voice) -> str:
    among = N_("Place **{place}** of {count} on the server so far")
    if daily.origin is None:
        among = N_("Place **{place}** of {count} among all players so far")
    return "🏅 " + t(among, place=place, count=count)


def _score_line(daily: DailyDeal, game: Game, t: Voice) -> str:
    """Give the score and the streak in one short line."""
    return signs.always_plain(f"{daily_lists.score(SoloScore.of(game), t)} · 🔥{daily.streak}")


def _grid(game: Game) -> list[str]:
    """Mark each field right or wrong, without showing any colour."""
    (seat,) = game.seats
    marks = [
        words.EMPTY_FIELD if token is None else "🌈" if token is Token.MULTI else "✅" if right else "❌"
        for token, right in zip(seat.board, right_fields(seat.card, seat.board), strict=True)
    ]
    return [signs.always_plain("".join(row)) for row in words.rows_of(marks)]


def _best(today: Today, t: Voice) -> list[Part]:
    lines = [daily_lists.day_line(rank, t) for rank in today.ranks[:BEST_SHOWN]]
    return [text("**" + t("Today's best on this server") + "**", *lines)] if lines else []


def _next_deal(at: int | None, t: Voice) -> str:
    if at is None:
        return "⏰ " + t("The next deal is already here: `/pstro daily`")
    return "⏰ " + t("Next deal: {time}", time=f"<t:{at}:t> (<t:{at}:R>)")


def _buttons(game_id: int, t: Voice) -> Part:
    return row(button(buttons.SHARE(game_id), t("Share"), style=Style.GO), *result.review_buttons(game_id, t))
