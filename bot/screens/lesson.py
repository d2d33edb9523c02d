"""The guided first game: one hint at a time, and what follows it."""

from bot.game.pieces import Luck, Token
from bot.game.scoring import standings
from bot.game.state import Game, Step
from bot.game.view import View
from bot.locales import Voice
from bot.screens import buttons, result, words
from bot.screens.parts import Screen, Style, button, row, stacked, text
from bot.table import lesson
from bot.table.players import Person
from bot.table.view import TableView


def hint(view: TableView, game: View, t: Voice) -> str:
    """Give the hint for this position. It does not follow the script, so it holds whatever the pupil did.

    Each is two lines of a phone, so that the pool holds still even in a DM too short to be scrolled.
    """
    pupil = view.players[0]
    if isinstance(pupil, Person) and pupil.aiming_multi:
        return "🎓 " + t("Tap any empty field.\nA Multi 🌈 scores everywhere.")
    said = _with_token(game, game.hand, t) if game.hand else _without_token(game, t)
    return "🎓 " + (said.replace(words.FACE_DOWN, t("hidden token")) if view.options.coordinates else said)


def _with_token(game: View, hand: Token, t: Voice) -> str:
    token, needed = words.EMOJI[hand], lesson.needed(game.seats[0].board)
    if game.step is Step.PLACE:
        return t("The exchange worked!\nNow tap the field for {token}.", token=token)
    if hand is Token.MULTI and len(needed) == 1:
        return t("A Multi 🌈 fits any field.\nPut it on your last one.")
    if hand is Token.MULTI:
        return t("A Multi 🌈 fits any field!\nPress **Keep** to save it for later.")
    if hand in needed:
        return t("A find! Where was {token} on the card?\nTap that field on your board, below.", token=token)
    return t("You have no field for {token}.\nPress **Exchange** to try for another.", token=token)


def _without_token(game: View, t: Voice) -> str:
    assert game.dice
    seat, colour = game.seats[0], words.EMOJI[game.named or game.dice.colour]
    needed = lesson.needed(seat.board)
    match game.step:
        case Step.REVEAL if game.matches:
            return t("One of the two fits.\nThe other is covered again.")
        case Step.REVEAL:
            return t("A miss. It is covered again,\nso **remember where it lies**.")
        case Step.DECLARE:
            example = words.EMOJI[needed[0]]
            return t("It went back face up.\nChoose a colour that you need, like {token}.", token=example)
        case Step.GUESS:
            return t("Now tap a ❓.\nIf it is {token} or 🌈, it is yours.", token=colour)
        case Step.SECOND_PICK:
            return t("You have a second flip.\nTap another ❓.")
    if game.dice.luck is Luck.MULTI:
        return t("The luck die shows **MULTI**.\nAny token is yours: tap a new ❓.")
    if game.dice.luck is Luck.PSTRO:
        return t("The luck die shows **PSTRO!**\nYou get two flips to find {token}.", token=colour)
    if seat.kept >= len(needed):
        return t("A full board ends the game.\nPress the 🌈 button to fill yours.")
    if game.turn == lesson.MISS_TURN:
        return t("This is the pool of hidden tokens.\nThe die shows {token}. Tap a ❓ to look.", token=colour)
    if game.turn == lesson.FIND_TURN:
        return t("Now the die shows {token}.\nYou have just seen one! Tap it.", token=colour)
    return t("The die shows {token}.\nTry a ❓ that you have not seen yet.", token=colour)


def ending(view: TableView, game: Game, t: Voice) -> Screen:
    player, points = words.name(view, 0, t), words.points(standings(game)[0].score, t)
    real_game = button(buttons.REMATCH(view.id), t("Play a real game"), style=Style.GO)
    return stacked(
        text("### 🎓 " + t("{player}, now you can play!", player=player), f"{player} · {points}"),
        result.cards_and_boards(game, t),
        text(
            "-# " + t("Your card, then your board. Each field that matches is one point."),
            t("In a real game you take turns, and nobody helps your luck. Watch the others' flips too!"),
            "-# " + t("To play with friends, type `/pstro start` on a server."),
        ),
        row(real_game, button(buttons.DAILY(), t("Daily deal"))),
        row(*result.review_buttons(view.id, t)),
    )
