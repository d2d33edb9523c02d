"""Each computer level against the one below it, on the rules alone."""

from random import Random

from bot.computer.memory import Level, study, watch
from bot.computer.strategy import choose
from bot.game import moves
from bot.game.chance import deal, roll
from bot.game.pieces import Variant
from bot.game.rules import play
from bot.game.scoring import standings
from bot.game.state import Step
from bot.game.view import public_view
from harness.playthrough import AUTOMATIC_MOVES
from harness.position import legal_moves

PAIRINGS = [(Level.HARD, Level.NORMAL), (Level.NORMAL, Level.EASY), (Level.EASY, None)]


def play_out(levels, variant, rng, log=None):
    """One whole game. A level of None plays any legal move."""
    game = deal(len(levels), variant, rng)
    memories = {seat: study(game.seats[seat].card, level, rng) for seat, level in enumerate(levels) if level}
    while game.step is not Step.OVER:
        before = public_view(game)
        if game.step is Step.ROLL:
            move = moves.Roll(roll(rng))
        elif game.step in AUTOMATIC_MOVES:
            move = AUTOMATIC_MOVES[game.step]
        elif levels[game.active]:
            move = choose(before, memories[game.active], levels[game.active], rng)
        else:
            move = rng.choice(legal_moves(game, game.active))
        game = play(game, move)
        after = public_view(game)
        memories = {
            seat: watch(memory, before, after, levels[seat], rng) for seat, memory in memories.items()
        }
        if log is not None:
            log.append(move)
    return game


def win_rate(stronger, weaker, variant, games):
    """The share of games won outright: a shared first place does not count."""
    wins = 0
    for seed in range(games):
        seat = seed % 2
        game = play_out([weaker, stronger] if seat else [stronger, weaker], variant, Random(seed))
        wins += [standing.seat for standing in standings(game) if standing.place == 1] == [seat]
    return wins / games


def main(games=2000):
    for variant in Variant:
        for stronger, weaker in PAIRINGS:
            rate = win_rate(stronger, weaker, variant, games)
            print(
                f"{variant} card: {stronger} beats {weaker or 'random play'} in {rate:.1%} of {games} games"
            )
