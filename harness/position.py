"""Positions written as text.

A token is its colour's initial, or m for a Multi. In the pool, lower case lies face down, upper case
face up, and _ is a gap. On a board, a dot is an empty field.
"""

from dataclasses import replace

import pytest

from bot.game import moves
from bot.game.moves import Refused
from bot.game.pieces import COLOURS, Dice, Luck, Token
from bot.game.rules import play
from bot.game.state import Face, Game, Seat, Step

A, B, C, D = range(4)
TOKENS = {token.value[0]: token for token in Token}


def tokens(text):
    return tuple(TOKENS.get(letter.lower()) for letter in text.replace(" ", ""))


def dice(text):
    colour, luck = text.split()
    return Dice(Token(colour), Luck(luck))


def position(pool="r o y g b p m", roll="blue grey", boards=("....", "...."), cards=None, kept=(), **fields):
    letters = pool.replace(" ", "")
    faces = tuple(Face.GONE if c == "_" else Face.UP if c.isupper() else Face.DOWN for c in letters)
    cards = cards or ["roygbproy"[: len(tokens(board))] for board in boards]
    kept = [*kept, 0, 0, 0, 0]
    seats = tuple(Seat(tokens(cards[i]), tokens(board), kept[i]) for i, board in enumerate(boards))
    game = Game(
        tokens(letters.replace("_", "r")), faces, seats, A, A, Step.PICK, 1, dice(roll), quiet_rounds=1
    )
    return replace(game, **fields)


def pool_of(game):
    drawn = {Face.DOWN: str.lower, Face.UP: str.upper, Face.GONE: lambda _: "_"}
    return " ".join(drawn[face](token.value[0]) for token, face in zip(game.pool, game.faces, strict=True))


def board_of(game, seat):
    return "".join(token.value[0] if token else "." for token in game.seats[seat].board)


def after(game, *played):
    for move in played:
        game = play(game, move)
    return game


def refusal(game, move):
    with pytest.raises(Refused) as refused:
        play(game, move)
    return refused.value.reason


def miss_a_turn(game):
    """Have the player to move miss, by flipping slot 0, which must not be purple."""
    if game.step is Step.ROLL:
        game = play(game, moves.Roll(dice("purple grey")))
    return after(game, moves.Flip(game.active, 0), moves.Cover())


def imaginable_moves(game, seat):
    fields = range(len(game.seats[seat].board))
    return [
        *(moves.Flip(seat, slot) for slot in range(len(game.pool))),
        *(moves.Place(seat, field) for field in fields),
        *(moves.PlaceKept(seat, field) for field in fields),
        *(moves.Declare(seat, colour) for colour in COLOURS),
        moves.Exchange(seat),
        moves.Keep(seat),
        moves.Pass(seat),
    ]


def is_legal(game, move):
    try:
        play(game, move)
    except Refused:
        return False
    return True


def legal_moves(game, seat):
    return [move for move in imaginable_moves(game, seat) if is_legal(game, move)]
