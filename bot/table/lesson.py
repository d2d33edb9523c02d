"""The script of the guided first game. The rules are the usual ones: only the dice and the pool are rigged.

Turn by turn the pupil meets a miss, a find, a token to exchange, the MULTI face with a Multi, and the
PSTRO! face. The first turn places nothing and the next three place one token at most, so the board
cannot fill before the fifth.
"""

from collections.abc import Collection
from dataclasses import replace
from random import Random

from bot.game.chance import lay_out
from bot.game.pieces import MIN_PLAYERS, Board, Card, Dice, Luck, Token, empty_fields, full_pool
from bot.game.state import Game, Step

CARD: Card = (Token.RED, Token.BLUE, Token.YELLOW, Token.GREEN)
MISS_TURN, FIND_TURN, EXCHANGE_TURN, MULTI_TURN, PSTRO_TURN = range(1, 6)
LAST_TURN = 8  # for a pupil who places nothing. Following the hints takes six.

_SEEN_FIRST, _NOT_ON_THE_CARD = Token.BLUE, Token.PURPLE


def deal(rng: Random) -> Game:
    pool = full_pool(MIN_PLAYERS)
    rng.shuffle(pool)
    return lay_out(tuple(pool), [CARD], first=0)


def needed(board: Board) -> list[Token]:
    """List the colours that belong on the board's empty fields."""
    return [CARD[field] for field in empty_fields(board)]


def dice(game: Game) -> Dice:
    colour = {FIND_TURN: _SEEN_FIRST, EXCHANGE_TURN: _NOT_ON_THE_CARD}.get(game.turn)
    luck = {MULTI_TURN: Luck.MULTI, PSTRO_TURN: Luck.PSTRO}.get(game.turn, Luck.GREY)
    return Dice(colour or needed(game.seats[0].board)[0], luck)


def before_flip(game: Game, slot: int, shown: Collection[int]) -> Game:
    """Swap the token that the script wants into this slot.

    Only tokens that were never shown change places, so the pupil's memory holds and Replay works.
    """
    unseen = [each for each in range(len(game.pool)) if each not in shown]
    if slot not in unseen or game.dice is None:
        return game
    token = _token_to_show(game, game.dice, shown)
    source = next((each for each in unseen if game.pool[each] is token), slot)
    pool = list(game.pool)
    pool[slot], pool[source] = pool[source], pool[slot]
    return replace(game, pool=tuple(pool))


def _token_to_show(game: Game, rolled: Dice, shown: Collection[int]) -> Token | None:
    if game.step is Step.GUESS:
        return game.named
    if game.turn == MISS_TURN:
        return _SEEN_FIRST
    if game.turn >= MULTI_TURN and all(game.pool[slot] is not Token.MULTI for slot in shown):
        return Token.MULTI
    if rolled.luck is Luck.PSTRO and game.step is Step.PICK:
        return Token.ORANGE  # a miss, so that the second flip is worth making
    return rolled.colour
