"""Replays a game from its last position and its move log."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from bot.game.chance import give_help, lay_out
from bot.game.moves import Move
from bot.game.rules import play
from bot.game.state import Game


def replay(last: Game, log: Iterable[Move]) -> Iterator[tuple[Game, Move, Game]]:
    """Yield (position before, move, position after) for each move of the log."""
    game = replace(lay_out(last.pool, [seat.card for seat in last.seats], last.first), rulings=last.rulings)
    game = give_help(game, [i for i, seat in enumerate(last.seats) if seat.helped])
    for move in log:
        before, game = game, play(game, move)
        yield before, move, game
