"""The panel under the pool: what to do now, everyone's boards, and the buttons for this step."""

from bot.game.pieces import COLOURS, Luck, Token
from bot.game.state import Step
from bot.game.view import PublicSeat, View
from bot.locales import Voice
from bot.screens import words
from bot.screens.parts import Part, Screen, Style, button, custom_id, grid, row, text
from bot.screens.private import field_buttons
from bot.table.players import Computer
from bot.table.view import TableView

_BETWEEN_BOARDS = "\u2003\u2003"  # em spaces, which Discord does not collapse


def panel(view: TableView, bot_id: int, t: Voice) -> Screen:
    game = view.game
    assert game and game.dice
    who = words.name(view, game.active, t)
    computer = isinstance(view.players[game.active], Computer)
    if computer:
        who += f" ({words.mention(bot_id)})"  # the first mention is always the player to move
    else:
        who = t("{player}'s turn", player=who)
    luck = {Luck.GREY: "", Luck.PSTRO: " + **PSTRO!**", Luck.MULTI: " + **MULTI**"}[game.dice.luck]
    doing = _commentary(game, t) if computer else _instruction(game, t)
    my_board = button(custom_id(view.id, "board"), t("My board"))
    fields, choices = ([], []) if computer else _buttons(view, game, t)
    return Screen(
        [
            text(f"{who} · 🎲 {words.colour(game.dice.colour, t)}{luck} · {doing}", *_news(view, game, t)),
            text(*_boards(view, game, t)),
            *fields,
            row(*choices, my_board),
        ]
    )


def reminder(view: TableView, user_id: int, t: Voice) -> Screen:
    sentence = t(
        "⏰ {player}, it is your turn in Pstro! Half of your time is gone ({left} s left).",
        player=words.mention(user_id),
        left=view.options.turn_timer // 2,
    )
    return Screen(plain=sentence, ping=user_id)


def _instruction(game: View, t: Voice) -> str:
    assert game.dice
    wanted = words.EMOJI[game.named or game.dice.colour]
    hand = words.EMOJI[game.hand] if game.hand else ""
    match game.step:
        case Step.PICK if game.dice.luck is Luck.MULTI:
            return t("**Take any token above.** The colour does not matter.")
        case Step.PICK if game.dice.luck is Luck.PSTRO:
            return t("**Flip two tokens above.** Find {wanted} or 🌈.", wanted=wanted)
        case Step.PICK:
            return t("**Flip a token above.** Find {wanted} or 🌈.", wanted=wanted)
        case Step.SECOND_PICK:
            return t("**Flip one more**, or skip it. Find {wanted} or 🌈.", wanted=wanted)
        case Step.DECIDE if game.hand is Token.MULTI:
            return t("You have 🌈, which fits anywhere. **Tap a field below**, or keep it for later.")
        case Step.DECIDE:
            return t("You have {hand}. **Tap its field below**, or exchange it.", hand=hand)
        case Step.DECLARE:
            return t("Exchange: **which colour** will you look for?")
        case Step.GUESS:
            return t("Exchange: **flip a face-down token.** Find {wanted} or 🌈.", wanted=wanted)
        case Step.PLACE:
            return t("You won {hand}! **Tap its field below.**", hand=hand)
    return _commentary(game, t)


def _commentary(game: View, t: Voice) -> str:
    """The same steps, told to those who only watch."""
    if game.step is Step.REVEAL:
        if game.matches:
            return t("One fits and one does not. **Remember where it lies!**")
        return t("No match. **Remember what lies there!**")
    if game.hand:
        return t("takes {hand}…", hand=words.EMOJI[game.hand])
    if game.named:
        return t("exchanges it and looks for {wanted}…", wanted=words.EMOJI[game.named])
    return t("thinks…")


def _news(view: TableView, game: View, t: Voice) -> list[str]:
    lines = [
        "-# ⏰ " + t("{player} ran out of time. Twice in a row means leaving.", player=words.name(view, i, t))
        for i, seat in enumerate(game.seats)
        if seat.lost_turns and not seat.left
    ]
    if game.caller is not None:
        caller = words.name(view, game.caller, t)
        lines.insert(0, "📣 " + t("**PSTRO!** {player} has a full board. Last round!", player=caller))
    return lines


def _boards(view: TableView, game: View, t: Voice) -> list[str]:
    """Two to a line, under their owners' names: four would wrap on a phone."""
    lines = []
    for start in range(0, len(game.seats), 2):
        pair = range(start, min(start + 2, len(game.seats)))
        owners = (words.name(view, seat, t) + _marks(game.seats[seat]) for seat in pair)
        lines.append("-# " + " │ ".join(owners))
        side = words.side_of(game.seats[start].board)
        for first in range(0, side * side, side):
            rows = (game.seats[seat].board[first : first + side] for seat in pair)
            drawn = (
                "".join([words.EMOJI[token] if token else words.EMPTY_FIELD for token in r]) for r in rows
            )
            lines.append(_BETWEEN_BOARDS.join(drawn))
    return lines


def _marks(seat: PublicSeat) -> str:
    if seat.left:
        return " 🚪"
    return f" +{seat.kept}🌈" if seat.kept else ""


def _buttons(view: TableView, game: View, t: Voice) -> tuple[list[Part], list[Part]]:
    """Whole rows, and the choices that share the last row."""
    assert game.dice

    def action(verb: str, *arguments: object) -> str:
        return custom_id(view.id, verb, view.stamp, *arguments)

    if game.step is Step.SECOND_PICK:
        return [], [button(action("pass"), t("Skip"))]
    if game.step is Step.DECLARE:
        spoken = view.options.coordinates
        colours = [
            button(action("declare", c), t(words.COLOUR_NAMES[c]) if spoken else "", words.EMOJI[c])
            for c in COLOURS
        ]
        return grid(colours, 3), []
    if game.hand is None:
        return [], []
    fields = field_buttons(game.seats[game.active].board, action("place"), view.options.coordinates)
    choices = []
    if game.step is Step.DECIDE:
        if game.hand is Token.MULTI:
            choices.append(button(action("keep"), t("Keep"), style=Style.MAIN))
        choices.append(button(action("exchange"), t("Exchange"), style=Style.MAIN))
        if game.dice.luck is Luck.PSTRO:
            choices.append(button(action("pass"), t("Leave it")))
    return fields, choices
