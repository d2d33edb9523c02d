"""What sets the games in a DM apart on screen: a private game, the daily deal and the lesson."""

from dataclasses import replace
from functools import partial

from bot.game.state import Game
from bot.game.view import View
from bot.locales import N_, Voice
from bot.screens import daily, lesson, lobby, result, words
from bot.screens.parts import Screen, link, notice, row, text
from bot.table.phases import Closing
from bot.table.setup import Stakes, Venue
from bot.table.view import TableView

_WELCOMES = {
    Stakes.PRIVATE: N_("🌈 A private game, with no turn timer. It waits a day for you."),
    Stakes.DAILY: N_(
        "📅 One deal for everyone today, and one try. Get every field right, in as few turns as you can."
    ),
    Stakes.LESSON: N_("🎓 A short game with hints. It counts for nothing, so tap away."),
}
_CLOSINGS = {
    Closing.DESERTED: N_("You have left this game."),
    Closing.TOO_FEW: N_("You have left this game."),
    Closing.ABANDONED: N_("This game waited a day for you, and is now closed."),
}


def welcome(stakes: Stakes, t: Voice) -> Screen:
    return notice(t(_WELCOMES[stakes]))


def invitation(stakes: Stakes, dm: Venue, t: Voice) -> Screen:
    return pointer(t(_WELCOMES[stakes]) + "\n" + t("Your card is in your DMs."), dm, t)


def pointer(sentence: str, dm: Venue, t: Voice) -> Screen:
    return Screen([text(sentence), row(link(words.channel_url(dm), t("Go to the game")))])


def headed(heading: str, screen: partial[Screen]) -> partial[Screen]:
    return partial(_with_heading, heading, screen) if heading else screen


def _with_heading(heading: str, render: partial[Screen]) -> Screen:
    screen = render()
    return replace(screen, parts=[text(heading), *screen.parts])


def above_card(view: TableView, t: Voice) -> str:
    if view.daily:
        return f"### {daily.title(view.daily.day, t)}"
    return lesson.card_hint(t) if view.stakes is Stakes.LESSON else ""


def above_pool(view: TableView, game: View, t: Voice) -> str:
    """The one place where text can grow without moving the pool."""
    if view.daily:
        return f"-# {daily.title(view.daily.day, t)} · " + t("turn {number}", number=game.turn)
    return lesson.hint(view, game, t) if view.stakes is Stakes.LESSON else ""


def ending(view: TableView, game: Game, t: Voice) -> Screen:
    if view.daily:
        return daily.ending(view, view.daily, game, t)
    return (lesson.ending if view.stakes is Stakes.LESSON else result.result)(view, game, t)


def closed(view: TableView, t: Voice) -> Screen:
    why = t(_CLOSINGS[view.closing]) if view.closing in _CLOSINGS else lobby.why_closed(view, t)
    if view.daily:
        then = t("That was your try at the deal of {day}.", day=view.daily.day)
    elif view.stakes is Stakes.LESSON:
        then = t("`/pstro learn` starts the lesson again.")
    else:
        then = t("`/pstro start` opens a new one.")
    return Screen([text(why, f"-# {then}")])
