"""A whole game at a table, with no Discord and no database."""

from random import Random

from bot.computer.memory import Level, Memory
from bot.computer.strategy import choose
from bot.game import moves
from bot.game.pieces import Variant
from bot.game.state import Step
from bot.game.view import public_view
from bot.table import lobby, play
from bot.table.change import Change
from bot.table.players import Computer, Person
from bot.table.setup import Options, Setup, Venue
from bot.table.state import TableState

PLAYERS = (Person(1), Person(2, helped=True), Computer(Level.HARD))


def steps_of(luck, system_seed=0, style=0, players=PLAYERS, **options):
    setup = Setup(Venue(1, 2), Options(Variant.EASY, **options), luck=luck)
    change = Change(TableState(1, setup, players, 0), 0, Random(system_seed))
    lobby.deal_cards(change)
    while not change.state.over:
        yield change
        automatic = {Step.STUDY: moves.EndHourglass(), Step.REVEAL: moves.Cover()}.get(change.game.step)
        rng = Random(f"{style} {change.state.stamp}")
        play.make_move(change, automatic or choose(public_view(change.game), Memory(), Level.EASY, rng))
