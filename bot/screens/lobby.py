"""The first message of a game: the lobby, which then becomes the hourglass."""

from bot.computer.memory import Level
from bot.game.pieces import MAX_PLAYERS
from bot.locales import N_, Voice, capitalised
from bot.pictures.badges import SEAT_MARKS
from bot.screens import buttons, news, words
from bot.screens.parts import Part, Screen, Style, button, row, stacked, text
from bot.table.options import Options
from bot.table.phases import Closing, Phase
from bot.table.players import Person, Player
from bot.table.view import TableView

_CLOSINGS = {
    Closing.IDLE: N_("Nobody began this game in time, so it is closed."),
    Closing.STOPPED: N_("This game was stopped."),
    Closing.AGREED: N_("This game was stopped: everyone agreed."),
    Closing.DESERTED: N_("Everyone has left, so this game is closed."),
    Closing.TOO_FEW: N_("One player was left before everyone had had a turn, so there is no result."),
    Closing.CUT_SHORT: N_("The round ended before everyone had had a turn, so there is no result."),
    Closing.ABANDONED: N_("Nobody came back to this game, so it is closed."),
    Closing.UNREACHABLE: N_("I could not reach this channel, so this game is closed."),
    Closing.DM_CLOSED: N_("I could not reach this channel, so this game is closed."),
    Closing.UNREADABLE: N_("Sorry, something went wrong with this game and I had to close it."),
    Closing.RESTORED: N_("My data was restored from an older backup, so this game cannot go on."),
}


def lobby(view: TableView, t: Voice) -> Screen:
    """Draw the lobby. It always has the same buttons, so none takes the place of the one just pressed."""
    full, people = (
        len(view.players) >= MAX_PLAYERS,
        [each for each in view.players if isinstance(each, Person)],
    )
    seats = [
        f"{words.name_and_level(view, seat, t)}{' 👑' * (seat == view.host_seat)}{_help_mark(player, t)}"
        for seat, player in enumerate(view.players)
    ]
    seats += ["*" + t("free seat") + "*"] * (MAX_PLAYERS - len(seats))
    helping = t("🧸 An open card and a spare 🌈. Not rated.") * any(person.helped for person in people)
    add_computer = buttons.ADD_COMPUTER(view.id, view.options.level or Level.NORMAL)
    invitation = t("Memorise your secret card, then race to rebuild it.")
    if view.kind.series:
        invitation = t("**Rematch!** Who will play again?")
    return stacked(
        text(f"## Pstro! {''.join(words.EMOJI.values())}", invitation),
        text(*map(" ".join, zip(SEAT_MARKS, seats, strict=True)), helping and f"-# {helping}"),
        text(terms(view.options, t), small_print(t)),
        row(
            button(buttons.JOIN(view.id), t("Join"), style=Style.MAIN, disabled=full),
            button(buttons.LEAVE_LOBBY(view.id), t("Leave")),
            button(buttons.BEGIN(view.id), t("Begin"), style=Style.GO),
        ),
        row(
            button(buttons.HELP(view.id), t("With help"), "🧸"),
            button(add_computer, t("Add"), "🤖", disabled=full),
            button(buttons.MORE(view.id), t("More")),
        ),
        notifies=len(people) < 2,  # once others have joined, posting it again would ping them
    )


def more_choices(view: TableView, user_id: int, t: Voice) -> Screen:
    """Draw what the lobby leaves out, for one reader: how it begins, help, and the host's buttons."""
    people = {each.user_id: each for each in view.players if isinstance(each, Person)}
    helped = user_id in people and people[user_id].helped
    explained = t(
        "🧸 **With help** is for a child or a newcomer. Their board shows everyone which colour goes where, "
        "they start with a spare 🌈, and the game is not rated."
    )
    parts = [
        how_to_begin(t),
        text(explained),
        row(button(buttons.NO_HELP(view.id), t("No help"), disabled=not helped)),
    ]
    if view.host_seat is None or view.players[view.host_seat] != people.get(user_id):
        return stacked(*parts)
    full, computers = len(view.players) >= MAX_PLAYERS, len(view.players) - len(people)
    add_computers = (
        button(buttons.ADD_COMPUTER(view.id, level), t(words.LEVEL_NAMES[level]), "🤖", disabled=full)
        for level in Level
    )
    return stacked(
        *parts,
        text(t("Add a computer, or free a seat. Seats taken: {taken} of 4.", taken=len(view.players))),
        row(*add_computers),
        row(
            button(buttons.REMOVE_COMPUTER(view.id), t("Remove 🤖"), disabled=not computers),
            button(buttons.ASK_WHOM_TO_REMOVE(view.id), t("Remove a person"), disabled=len(people) < 2),
        ),
    )


def terms(options: Options, t: Voice) -> str:
    """Give the variant and the times, in one line of small print."""
    return "-# " + t(
        "{variant} · {hourglass} s to look · {turn} s a turn",
        variant=capitalised(t(words.VARIANT_NAMES[options.variant])),
        hourglass=options.hourglass,
        turn=options.turn_timer,
    )


def small_print(t: Voice) -> str:
    return "-# " + t("If you join, I will send your card by DM.\n-# New here? Try `/pstro learn`.")


def how_to_begin(t: Voice) -> Part:
    return text(
        t("The host 👑 presses **Begin** when everyone is in."),
        "-# " + t("If the host is idle for two minutes, any player can."),
    )


def whom_to_remove(game_id: int, user_ids: list[int], t: Voice) -> Screen:
    numbered = list(enumerate(user_ids, start=1))
    choices = (
        button(buttons.REMOVE_PERSON(game_id, user), t("Remove {number}", number=number), style=Style.DANGER)
        for number, user in numbered
    )
    names = (f"{number}. {words.mention(user_id)}" for number, user_id in numbered)
    return stacked(text(t("Whom shall I remove? They cannot rejoin this lobby."), *names), row(*choices))


def clock(view: TableView, t: Voice) -> str:
    """Say when a card vanishes. A relative time can freeze on a phone, so the duration is given too."""
    duration, when = t.duration(view.options.hourglass, "second"), f"<t:{view.cards_vanish or 0:.0f}:R>"
    return t("⏳ Hourglass: {duration}. Your card vanishes {when}.", duration=duration, when=when)


def hourglass(view: TableView, closed_dms: frozenset[int], fetched: bool, t: Voice) -> Screen:
    """Draw the hourglass. `fetched` says that someone used Show my card, so their DM may not have come."""
    assert view.game
    staying = {seat: player for seat, player in enumerate(view.players) if not view.game.seats[seat].left}
    seats = [
        f"{SEAT_MARKS[seat]} {'👀' if isinstance(player, Person) and not player.ready else '✅'} "
        f"{words.name(view, seat, t)}{_help_mark(player, t)}"
        for seat, player in staying.items()
    ]
    turned = view.phase is Phase.HOURGLASS
    timing = clock(view, t) if turned else t("The cards are on their way.")
    where = t("Your card is in your DMs.")
    if fetched or not turned:
        where = t("Your card comes by DM, or press **Show my card**.")
    if no_dm := [words.name(view, seat, t) for seat in staying if seat in closed_dms]:
        where = t("I could not DM {players}: press **Show my card**.", players=", ".join(no_dm))
    return stacked(
        text("## " + t("Memorise your card!"), timing),
        text(*seats, *news.early_news(view, t), news.request(view, t)),
        text(where, "-# " + t("Press **Ready** on your card. When everyone has, we begin.")),
        row(button(buttons.SHOW_CARD(view.id), t("Show my card"), style=Style.MAIN)),
    )


def call(user_id: int, t: Voice) -> Screen:
    """Call someone whom a DM cannot reach to a game that has begun by itself."""
    sentence = t(
        "🔔 {player}, your Pstro! round begins! I could not DM your card: press **Show my card** here.",
        player=words.mention(user_id),
    )
    return Screen(plain=sentence, notifies=True)


def why_closed(view: TableView, t: Voice) -> str:
    assert view.closing
    why = t(_CLOSINGS[view.closing])
    if view.closing is Closing.AGREED and view.game and any(s.away and not s.left for s in view.game.seats):
        why = t("This game was stopped: everyone present agreed.")
    if view.stopped_by:
        why = t("This game was stopped by {player}.", player=words.mention(view.stopped_by))
    if losers := ", ".join(words.name(view, seat, t) for seat in view.forfeits):
        why += " " + t("It counts as a loss for {players}.", players=losers)
    return why


def _help_mark(player: Player, t: Voice) -> str:
    return " 🧸 " + t("with help") if isinstance(player, Person) and player.helped else ""
