"""The first message of a game: the lobby, which then becomes the hourglass."""

from bot.computer.memory import Level
from bot.game.pieces import MAX_PLAYERS
from bot.locales import Voice, later
from bot.screens import words
from bot.screens.parts import Part, Screen, Style, button, custom_id, row, text
from bot.table.state import Closing, Phase, TableState

_CLOSINGS = {
    Closing.IDLE: later("Nobody began this game for ten minutes, so it is closed."),
    Closing.STOPPED: later("This game was stopped."),
    Closing.DESERTED: later("Everyone has left, so this game is closed."),
    Closing.UNREACHABLE: later("I could not reach this channel, so this game is closed."),
    Closing.UNREADABLE: later("Sorry, something went wrong with this game and I had to close it."),
}


def lobby(state: TableState, t: Voice) -> Screen:
    options, full = state.options, len(state.players) >= MAX_PLAYERS
    seats = [
        f"{seat + 1}. {words.name_and_level(state, seat, t)}" + (" 👑" if seat == state.people[0] else "")
        for seat in range(len(state.players))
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
                button(custom_id(state.id, "join"), t("Join"), style=Style.MAIN, disabled=full),
                button(custom_id(state.id, "leave"), t("Leave")),
                button(custom_id(state.id, "begin"), t("Begin"), style=Style.GO),
            ),
            *_computer_rows(state, full, t),
        ]
    )


def _computer_rows(state: TableState, full: bool, t: Voice) -> list[Part]:
    offered = [] if full else [state.options.level] if state.options.level else list(Level)
    buttons = [
        button(custom_id(state.id, "computer", level), t(words.LEVEL_NAMES[level]), "🤖") for level in offered
    ]
    parts = [text("-# " + t("Add a computer player:")), row(*buttons)] if buttons else []
    if any(player.level for player in state.players):
        parts.append(row(button(custom_id(state.id, "dismiss"), t("Remove a computer"))))
    return parts


def hourglass(state: TableState, t: Voice) -> Screen:
    assert state.game
    clock = t("The cards are on their way.")
    if state.phase is Phase.HOURGLASS:
        duration = words.seconds(state.options.hourglass, t)
        clock = t(
            "Hourglass: {duration}. Cards vanish {when}.",
            duration=duration,
            when=f"<t:{state.deadline:.0f}:R>",
        )
    seats = [
        f"{'✅' if player.ready else '👀'} {words.name(state, seat, t)}"
        for seat, player in enumerate(state.players)
        if not state.game.seats[seat].left
    ]
    where = t("Your card is in your DMs.")
    if no_dm := [words.name(state, seat, t) for seat in state.people if state.players[seat].no_dm]:
        where = t("I could not DM {players}: press **Show my card**.", players=", ".join(no_dm))
    return Screen(
        [
            text("## ⏳ " + t("Memorise your card!"), clock),
            text(*seats),
            text(where, "-# " + t("The game starts early if everyone is ready.")),
            row(
                button(custom_id(state.id, "card"), t("Show my card"), style=Style.MAIN),
                button(custom_id(state.id, "ready"), t("Ready"), style=Style.GO),
            ),
        ]
    )


def closed(state: TableState, t: Voice) -> Screen:
    assert state.closing
    return Screen([text(t(_CLOSINGS[state.closing]), "-# " + t("`/pstro start` opens a new one."))])
