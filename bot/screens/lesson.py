"""The guided first game: one hint at a time, and what follows it."""

from bot.game.pieces import Token
from bot.game.scoring import standings
from bot.game.state import Game, Step
from bot.game.view import View
from bot.locales import Voice
from bot.screens import buttons, result, words
from bot.screens.cue import Cue, Task, cue_for, token_of
from bot.screens.parts import Screen, Style, button, row, stacked, text
from bot.table import lesson
from bot.table.events import Happening
from bot.table.players import Person
from bot.table.view import TableView


def hint(view: TableView, game: View, first_shown: int | None, t: Voice) -> str:
    """Give a remark on what has just happened, and then what to do, by the same cue as the panel.

    Both come from the position and not from the script, so they hold whatever the pupil did. Together they
    are three lines of a phone, so that the pool holds still even in a DM too short to be scrolled.
    Exactly one of the lines shows a token, since one of our emojis makes its line taller.
    """
    pupil = view.players[0]
    cue = cue_for(game, isinstance(pupil, Person) and pupil.aiming_multi, lesson.CARD)
    return f"🎓 **{_remark(view, game, cue, first_shown, t)}**\n{_advice(game, cue, t)}"


def _remark(view: TableView, game: View, cue: Cue, first_shown: int | None, t: Voice) -> str:
    last = view.events[-1] if view.events else None
    if cue.task is Task.PLACE_MULTI:
        return t("Your kept Multi")
    if game.step is Step.PLACE:
        return t("The exchange worked!")
    if game.hand and game.turn == lesson.FIND_TURN:
        remembered = game.matches[0] == first_shown
        return t("Well remembered!") if remembered else t("Not the one you saw, but lucky!")
    if game.hand:
        return t("It is yours!")
    if game.step is Step.REVEAL:
        return t("One of the two fits.") if game.matches else t("No match.")
    if game.step is Step.SECOND_PICK:
        return t("That one fits.") if game.matches else t("No match, but you may flip again.")
    if game.step in (Step.DECLARE, Step.GUESS):
        return t("You put it back, to exchange it.")
    if last and last.what is Happening.PLACED and last.token and last.field is not None:
        if last.token.matches(lesson.CARD[last.field]):
            return t("Right field: that is one point!")
        return t("Wrong field, but a token stays put.")
    if last and last.what is Happening.KEPT:
        return t("Your Multi waits by your board.")
    return t("Rebuild your card on the board.") if game.turn == lesson.MISS_TURN else t("A new turn.")


def _advice(game: View, cue: Cue, t: Voice) -> str:
    token = words.EMOJI[token_of(game, cue)]
    match cue.task:
        case Task.WAIT:
            return t(
                "The {token} will be covered again,\nso remember where it lies.",
                token=words.EMOJI[Token(game.pool[game.misses[-1]])],
            )
        case Task.PLACE | Task.PLACE_MULTI if token_of(game, cue) is Token.MULTI:
            return t("A 🌈 is a point on any field.\nTap a lit field on your board, below.")
        case Task.PLACE if game.hand in lesson.needed(game.seats[0].board):
            return t("Where was {token} on your card?\nTap that field on your board, below.", token=token)
        case Task.PLACE:
            return t(
                "You need no {token}, but must place it.\nTap a lit field on your board, below.", token=token
            )
        case Task.KEEP:
            return t("A Multi 🌈 fits any field.\nTap **Keep** to save it for later.")
        case Task.EXCHANGE:
            return t("But no empty field needs {token}.\nTap **Exchange** to try for another.", token=token)
        case Task.NAME_COLOUR:
            example = words.EMOJI[cue.colours[0]]
            return t(
                "Pick a colour that you need, like {token},\nfrom the lit ones beside your board.",
                token=example,
            )
        case Task.USE_MULTI:
            return t("A full board ends the game.\nTap the lit 🌈 to fill yours.")
        case Task.FLIP_AGAIN:
            return t("The die 🎲 still asks for {token}.\nTap another hidden token.", token=token)
        case Task.TAKE_ANY:
            return t(
                "**MULTI**: any token fits, not only {token}.\nTap a hidden token that is new to you.",
                token=token,
            )
        case Task.FIND_IN_TWO:
            return t(
                "The dice say **PSTRO!**: two flips.\nTap a hidden token to look for {token}.", token=token
            )
        case Task.FIND_HIDDEN:
            return t("Now tap a hidden token.\nIf it is {token} or a Multi 🌈, it is yours.", token=token)
    if game.turn == lesson.MISS_TURN:
        return t("The die 🎲 says which to find: {token}.\nTap any hidden token to flip it.", token=token)
    if game.turn == lesson.FIND_TURN:
        return t("Now the die 🎲 shows {token}.\nYou have just seen one. Tap it!", token=token)
    return t("The die 🎲 shows {token}.\nTap a hidden token that is new to you.", token=token)


def ending(view: TableView, game: Game, t: Voice) -> Screen:
    player, points = words.name(view, 0, t), words.points(standings(game)[0].score, t)
    real_game = button(buttons.REMATCH(view.id), t("Play a real game"), style=Style.GO)
    how_to_win = t(
        "**How to win**\n"
        "- A token stays where you put it. If it matches your card, it is a point.\n"
        "- When a board is full, that round is the last.\n"
        "- **Most points win.** In a tie, fewer 🌈 on the board wins."
    )
    without_hints = t(
        "**In a real game**\n"
        "- An exchange can miss.\n"
        "- Face-up tokens can be taken.\n"
        "- In a friend's turn, you see their board in place of yours."
    )
    return stacked(
        text("### 🎓 " + t("{player}, now you can play!", player=player), f"{player} · {points}"),
        result.cards_and_boards(game, t),
        text("-# " + t("Your card, then your board.")),
        text(how_to_win),
        text(without_hints),
        text("-# " + t("With friends: `/pstro start` on a server. All the rules: `/pstro rules`.")),
        row(real_game, button(buttons.DAILY(), t("Daily deal"))),
        row(*result.review_buttons(view.id, t)),
    )
