"""The one thing that the mover is asked to do next. The panel's words and lights follow it, as do hints."""

from dataclasses import dataclass
from enum import Enum, auto

from bot.game.pieces import COLOURS, Card, Luck, Token, empty_fields
from bot.game.state import Step
from bot.game.view import View


class Task(Enum):
    WAIT = auto()  # for a miss to be covered
    FIND = auto()
    FIND_IN_TWO = auto()
    FIND_HIDDEN = auto()  # an exchange's flip, for which no face-up token will do
    FLIP_AGAIN = auto()
    TAKE_ANY = auto()
    PLACE = auto()
    PLACE_OR_EXCHANGE = auto()
    EXCHANGE = auto()
    NAME_COLOUR = auto()
    KEEP = auto()
    USE_MULTI = auto()
    PLACE_MULTI = auto()


@dataclass(frozen=True, slots=True)
class Cue:
    task: Task
    fields: tuple[int, ...] = ()  # those to light
    colours: tuple[Token, ...] = ()  # likewise


_BY_LUCK = {Luck.GREY: Task.FIND, Luck.PSTRO: Task.FIND_IN_TWO, Luck.MULTI: Task.TAKE_ANY}
_BY_STEP = {Step.SECOND_PICK: Task.FLIP_AGAIN, Step.GUESS: Task.FIND_HIDDEN}


def cue_for(game: View, aiming: bool, card: Card | None) -> Cue:
    """Choose the mover's next task. Given a `card` that is no secret, it advises a move that suits it."""
    assert game.dice
    seat = game.seats[game.active]
    empty = tuple(empty_fields(seat.board))
    if aiming:
        return Cue(Task.PLACE_MULTI, empty)
    if game.hand and card:
        return _with_token(game, game.hand, empty, card)
    if game.hand:
        may_not_fit = game.step is Step.DECIDE and game.hand is not Token.MULTI
        return Cue(Task.PLACE_OR_EXCHANGE if may_not_fit else Task.PLACE, empty)
    if game.step is Step.DECLARE:
        return Cue(Task.NAME_COLOUR, colours=tuple(card[field] for field in empty) if card else COLOURS)
    if game.step is Step.PICK:
        return Cue(Task.USE_MULTI if card and seat.kept >= len(empty) else _BY_LUCK[game.dice.luck])
    return Cue(_BY_STEP.get(game.step, Task.WAIT))


def token_of(game: View, cue: Cue) -> Token:
    """Give the token that a cue is about: a kept Multi, the one in hand, or the one to find."""
    assert game.dice
    if cue.task is Task.PLACE_MULTI:
        return Token.MULTI
    return game.hand or game.named or game.dice.colour


def _with_token(game: View, hand: Token, empty: tuple[int, ...], card: Card) -> Cue:
    seat, may_choose = game.seats[game.active], game.step is Step.DECIDE
    fitting = tuple(field for field in empty if hand.matches(card[field]))
    if may_choose and not fitting:
        return Cue(Task.EXCHANGE)
    if may_choose and hand is Token.MULTI and len(empty) > seat.kept + 1:
        return Cue(Task.KEEP)
    # Only an open card gives the field away. The lesson's pupil has to remember it.
    return Cue(Task.PLACE, fitting if seat.card and fitting else empty)
