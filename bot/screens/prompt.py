"""The panel's two lines above the board: the dice and the clock, and who is to do what.

Each must fit one line of a phone in every language, or the pool would move. A browser test holds that.
One of our emojis makes a line a little taller, so a line has one at every step or at none.
"""

from functools import cache

from bot.game.pieces import Luck, Token
from bot.game.state import Step
from bot.game.view import View
from bot.locales import N_, Voice, voice
from bot.locales.languages import Language
from bot.pictures.badges import SEAT_MARKS
from bot.screens import signs, words
from bot.screens.cue import Cue, Task, token_of
from bot.table.players import Computer, Person
from bot.table.view import TableView

# A finger points to the pool or to the buttons, for those who cannot read yet.
# Everyone reads the same panel, so a turn opens by saying whose it is, where there is room.
_ORDERS = {
    Task.FIND: N_("{player}'s turn: **find** {token} 👆"),
    Task.FIND_IN_TWO: N_("{player}'s turn: **2 flips** {token} 👆"),
    Task.FIND_HIDDEN: N_("{player}, **find hidden** {token} 👆"),
    Task.FLIP_AGAIN: N_("{player}, **flip one more** 👆"),
    Task.TAKE_ANY: N_("{player}'s turn: **flip any** 👆"),
    Task.PLACE: N_("{player}, **tap a field for** {token}"),
    Task.PLACE_OR_EXCHANGE: N_("{player}, **put** {token} or **Exchange**"),
    Task.EXCHANGE: N_("{player}, **Exchange** {token} 👇"),
    Task.NAME_COLOUR: N_("{player}, **pick a colour** 👇"),
    Task.KEEP: N_("{player}, **tap Keep** 🌈 👇"),
    Task.USE_MULTI: N_("{player}, **tap your** 🌈 👇"),
    Task.PLACE_MULTI: N_("{player}, **tap a field for** {token}"),
}
_LAST_ORDERS = _ORDERS | {
    Task.FIND: N_("{player}, **last go: find** {token} 👆"),
    Task.FIND_IN_TWO: N_("{player}, **last go: 2 flips** 👆"),
    Task.TAKE_ANY: N_("{player}, **last go: flip any** 👆"),
}
# For `coordinates`, where a colour is a word and needs the room.
_SPOKEN_ORDERS = _ORDERS | {
    Task.TAKE_ANY: N_("{player}, **flip any token** 👆"),
    Task.FIND: N_("{player}, **find {token}**"),
    Task.FIND_IN_TWO: N_("{player}, **find {token}**"),
    Task.FIND_HIDDEN: N_("{player}, **find hidden {token}**"),
    Task.PLACE: N_("{player}, **place {token}**"),
    Task.PLACE_OR_EXCHANGE: N_("{player}, **place {token}**"),
    Task.EXCHANGE: N_("{player}, **tap Exchange** 👇"),
    Task.PLACE_MULTI: N_("{player}, **place {token}**"),
}


def dice_line(view: TableView, game: View, bot_id: int, t: Voice) -> str:
    """Give the dice and the clock. The panel's first mention is the mover's, and the bot's for a computer."""
    assert game.dice
    dice = f"**🎲 {words.EMOJI[game.dice.colour]}{words.LUCK[game.dice.luck]}**"
    if isinstance(view.players[game.active], Computer):
        return f"{dice} · {words.mention(bot_id)}"
    if view.turn_ends is None:
        return dice
    # With PSTRO! and a long timer there is no room for a word beside the clock, and in Spanish for no sign.
    clock = f"<t:{view.turn_ends:.0f}:R>"
    readers = {t.language, *(each.language for each in view.players if isinstance(each, Person))}
    if game.dice.luck is not Luck.GREY and any(map(_has_a_long_clock, readers)):
        return f"{dice.replace(' +', '')} · {clock}"
    return f"{dice} · ⏳ {clock}"


@cache
def _has_a_long_clock(language: Language) -> bool:
    """Tell whether the clock leaves no room for signs. Discord writes it in each reader's own language."""
    return len(voice(language).time_ahead(44)) > len("dans 44 secondes")  # the longest that fits


def mover_line(view: TableView, game: View, cue: Cue | None, t: Voice) -> str:
    """Name the mover, with what they are to do or have just done. Only a person who is here has a cue."""
    player = words.name(view, game.active, t) + "🧸" * bool(game.seats[game.active].card)
    if not view.waiting:
        line = _order(view, game, cue, player, t) if cue else _what_a_computer_does(view, game, player, t)
    elif isinstance(view.players[game.active], Computer):
        line = t("{player} is waiting for you", player=player)
    else:
        line = t("{player} is away 💤", player=player)
    return signs.always_plain(line) if view.options.coordinates else f"{SEAT_MARKS[game.active]} {line}"


def _order(view: TableView, game: View, cue: Cue, player: str, t: Voice) -> str:
    if cue.task is Task.WAIT:
        return _miss(view, game, player, t)
    token = token_of(game, cue)
    if cue.task is Task.PLACE and game.step is Step.PLACE:
        return t("{player} got it! **Place** {token}", player=player, token=words.EMOJI[token])
    orders = _SPOKEN_ORDERS if view.options.coordinates else _ORDERS if game.caller is None else _LAST_ORDERS
    return t(orders[cue.task], player=player, token=_token(view, token, t))


def _what_a_computer_does(view: TableView, game: View, player: str, t: Voice) -> str:
    if game.named and not view.options.coordinates:
        if game.step is Step.REVEAL:
            return t("{player} lost an exchange for {token}", player=player, token=words.EMOJI[game.named])
        return t("{player} won an exchange for {token}", player=player, token=words.EMOJI[game.named])
    if game.step is Step.REVEAL:
        return _miss(view, game, player, t)
    if game.named:
        return t("{player} exchanged for {token}", player=player, token=_token(view, game.named, t))
    if game.hand:
        return t("{player} found {token}", player=player, token=_token(view, game.hand, t))
    return t("{player} is choosing a token…", player=player)


def _miss(view: TableView, game: View, player: str, t: Voice) -> str:
    if game.named:
        return t("{player} missed {token}", player=player, token=_token(view, game.named, t))
    if game.matches:
        return t("{player}: one fits. Wait…", player=player)
    return t("{player}: no match", player=player)


def _token(view: TableView, token: Token, t: Voice) -> str:
    return t(words.COLOUR_NAMES[token]) if view.options.coordinates else words.EMOJI[token]
