"""The first message of a game: the lobby, which then becomes the hourglass."""

from functools import partial

from bot.computer.memory import Level
from bot.game.pieces import MAX_PLAYERS
from bot.locales import N_, Voice
from bot.screens import story, words
from bot.screens.parts import Screen, Style, button, custom_id, link, row, text
from bot.table.phases import Closing, Phase
from bot.table.players import Computer, Person
from bot.table.view import TableView

_CLOSINGS = {
    Closing.IDLE: N_("Nobody began this game in time, so it is closed."),
    Closing.STOPPED: N_("This game was stopped."),
    Closing.DESERTED: N_("Everyone has left, so this game is closed."),
    Closing.TOO_FEW: N_("One player was left before everyone had had a turn, so there is no result."),
    Closing.CUT_SHORT: N_("The round ended before everyone had had a turn, so there is no result."),
    Closing.ABANDONED: N_("Nobody came back to this game, so it is closed."),
    Closing.UNREACHABLE: N_("I could not reach this channel, so this game is closed."),
    Closing.DM_CLOSED: N_("I could not reach this channel, so this game is closed."),
    Closing.UNREADABLE: N_("Sorry, something went wrong with this game and I had to close it."),
}


def lobby(view: TableView, t: Voice) -> Screen:
    """It always has the same buttons, so that none takes the place of the one just pressed."""
    options, full = view.options, len(view.players) >= MAX_PLAYERS
    seats = [
        f"{seat + 1}. {words.name_and_level(view, seat, t)}"
        + " 👑" * (seat == view.host)
        + _help_mark(view, seat, t)
        for seat in range(len(view.players))
    ]
    terms = t(
        "Variant: {variant}\n-# Hourglass: {hourglass} s · turn: {turn} s",
        variant=t(words.VARIANT_NAMES[options.variant]),
        hourglass=options.hourglass,
        turn=options.turn_timer,
    )
    computers = sum(isinstance(player, Computer) for player in view.players)

    action = partial(custom_id, view.id)

    return Screen(
        [
            text(
                "## 🌈 Pstro!",
                t("Memorise your secret card, then race to rebuild it. For 2–4 players."),
                f"-# {terms}",
            ),
            text(*seats),
            text(
                t("The host 👑 presses **Begin** when everyone is in."),
                "-# " + t("If the host is idle for two minutes, any player can."),
                "-# "
                + t("If you join, I will send you your card by DM. New to the game? Try `/pstro learn`."),
            ),
            row(
                button(action("join"), t("Join"), style=Style.MAIN, disabled=full),
                button(action("leave"), t("Leave")),
                button(action("begin"), t("Begin"), style=Style.GO),
            ),
            text("-# " + t("With help you keep your card in view and start with a 🌈.")),
            row(button(action("helper"), t("Play with help"), "🧸"), button(action("nohelp"), t("No help"))),
            text("-# " + t("For the host: add a computer, or free a seat.")),
            row(
                *(
                    button(action("computer", level), t(words.LEVEL_NAMES[level]), "🤖", disabled=full)
                    for level in ([options.level] if options.level else Level)
                )
            ),
            row(
                button(action("dismiss"), t("Remove 🤖"), disabled=not computers),
                button(action("kick"), t("Remove a person"), disabled=len(view.players) - computers < 2),
            ),
        ]
    )


def whom_to_remove(game_id: int, user_ids: list[int], t: Voice) -> Screen:
    numbered = list(enumerate(user_ids, start=1))
    buttons = (
        button(custom_id(game_id, "kick", user_id), t("Remove {number}", number=number), style=Style.DANGER)
        for number, user_id in numbered
    )
    names = (f"{number}. {words.mention(user_id)}" for number, user_id in numbered)
    return Screen([text(t("Whom shall I remove? They cannot rejoin this lobby."), *names), row(*buttons)])


def clock(view: TableView, t: Voice) -> str:
    """A relative time can freeze on a phone, so the duration is given too."""
    return t(
        "⏳ Hourglass: {duration}. Cards vanish {when}.",
        duration=words.seconds(view.options.hourglass, t),
        when=f"<t:{view.cards_vanish or 0:.0f}:R>",
    )


def hourglass(view: TableView, t: Voice) -> Screen:
    assert view.game
    staying = {seat: player for seat, player in enumerate(view.players) if not view.game.seats[seat].left}
    seats = [
        f"{'👀' if isinstance(player, Person) and not player.ready else '✅'} {words.name(view, seat, t)}"
        + _help_mark(view, seat, t)
        for seat, player in staying.items()
    ]
    no_dm = [
        words.name(view, seat, t) for seat, each in staying.items() if isinstance(each, Person) and each.no_dm
    ]
    where = t("Your card is in your DMs.")
    if no_dm:
        where = t("I could not DM {players}: press **Show my card**.", players=", ".join(no_dm))
    return Screen(
        [
            text(
                "## " + t("Memorise your card!"),
                clock(view, t) if view.phase is Phase.HOURGLASS else t("The cards are on their way."),
            ),
            text(*seats, *story.early_news(view, t)),
            text(where, "-# " + t("The game starts early if everyone is ready.")),
            row(
                button(custom_id(view.id, "card"), t("Show my card"), style=Style.MAIN),
                button(custom_id(view.id, "ready"), t("Ready"), style=Style.GO),
            ),
        ]
    )


def why_closed(view: TableView, t: Voice) -> str:
    assert view.closing
    if view.stopped_by:
        return t("This game was stopped by {player}.", player=words.mention(view.stopped_by))
    return t(_CLOSINGS[view.closing])


def closed(view: TableView, t: Voice) -> Screen:
    if view.night:
        return Screen([text(why_closed(view, t)), row(link(view.night.standings_url, t("Standings")))])
    return Screen([text(why_closed(view, t), "-# " + t("`/pstro start` opens a new one."))])


def _help_mark(view: TableView, seat: int, t: Voice) -> str:
    player = view.players[seat]
    return " 🧸 " + t("with help") if isinstance(player, Person) and player.helped else ""
