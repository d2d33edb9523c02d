"""The first message of a game: the lobby, which then becomes the hourglass."""

from bot.computer.memory import Level
from bot.game.pieces import MAX_PLAYERS
from bot.locales import N_, Voice
from bot.screens import words
from bot.screens.parts import Part, Screen, Style, button, custom_id, row, text
from bot.table.phases import Closing
from bot.table.players import Computer, Person
from bot.table.view import TableView

_CLOSINGS = {
    Closing.IDLE: N_("Nobody began this game for ten minutes, so it is closed."),
    Closing.STOPPED: N_("This game was stopped."),
    Closing.DESERTED: N_("Everyone has left, so this game is closed."),
    Closing.UNREACHABLE: N_("I could not reach this channel, so this game is closed."),
    Closing.UNREADABLE: N_("Sorry, something went wrong with this game and I had to close it."),
}


def lobby(view: TableView, t: Voice) -> Screen:
    options, full = view.options, len(view.players) >= MAX_PLAYERS
    seats = [
        f"{seat + 1}. {words.name_and_level(view, seat, t)}" + (" 👑" if seat == view.host else "")
        for seat in range(len(view.players))
    ]
    terms = t(
        "Variant: {variant}\n-# Hourglass: {hourglass} s · turn: {turn} s",
        variant=t(words.VARIANT_NAMES[options.variant]),
        hourglass=options.hourglass,
        turn=options.turn_timer,
    )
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
                "-# "
                + t("If you join, I will send you your card by DM. New to the game? Try `/pstro rules`."),
            ),
            row(
                button(custom_id(view.id, "join"), t("Join"), style=Style.MAIN, disabled=full),
                button(custom_id(view.id, "leave"), t("Leave")),
                button(custom_id(view.id, "begin"), t("Begin"), style=Style.GO),
            ),
            *_computer_rows(view, full, t),
        ]
    )


def _computer_rows(view: TableView, full: bool, t: Voice) -> list[Part]:
    offered = [] if full else [view.options.level] if view.options.level else list(Level)
    buttons = [
        button(custom_id(view.id, "computer", level), t(words.LEVEL_NAMES[level]), "🤖") for level in offered
    ]
    parts = [text("-# " + t("Add a computer player:")), row(*buttons)] if buttons else []
    if any(isinstance(player, Computer) for player in view.players):
        parts.append(row(button(custom_id(view.id, "dismiss"), t("Remove a computer"))))
    return parts


def hourglass(view: TableView, t: Voice) -> Screen:
    assert view.game
    clock = t("The cards are on their way.")
    if view.cards_vanish:
        duration = words.seconds(view.options.hourglass, t)
        clock = t(
            "Hourglass: {duration}. Cards vanish {when}.",
            duration=duration,
            when=f"<t:{view.cards_vanish:.0f}:R>",
        )
    seats = [
        f"{'👀' if isinstance(player, Person) and not player.ready else '✅'} {words.name(view, seat, t)}"
        for seat, player in enumerate(view.players)
        if not view.game.seats[seat].left
    ]
    where = t("Your card is in your DMs.")
    no_dm = [
        words.name(view, seat, t)
        for seat, player in enumerate(view.players)
        if isinstance(player, Person) and player.no_dm and not view.game.seats[seat].left
    ]
    if no_dm:
        where = t("I could not DM {players}: press **Show my card**.", players=", ".join(no_dm))
    return Screen(
        [
            text("## ⏳ " + t("Memorise your card!"), clock),
            text(*seats),
            text(where, "-# " + t("The game starts early if everyone is ready.")),
            row(
                button(custom_id(view.id, "card"), t("Show my card"), style=Style.MAIN),
                button(custom_id(view.id, "ready"), t("Ready"), style=Style.GO),
            ),
        ]
    )


def closed(view: TableView, t: Voice) -> Screen:
    assert view.closing
    return Screen([text(t(_CLOSINGS[view.closing]), "-# " + t("`/pstro start` opens a new one."))])
