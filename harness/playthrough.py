"""A whole game at a table, with no Discord and no database."""

from dataclasses import dataclass
from datetime import date
from random import Random

from bot.computer.memory import Level, Memory
from bot.computer.strategy import choose
from bot.engine.venue import Dm, ServerChannel
from bot.game import moves
from bot.game.pieces import Variant
from bot.game.state import Step
from bot.game.view import public_view
from bot.locales.languages import ENGLISH
from bot.table import lobby, play
from bot.table.draft import TableDraft
from bot.table.kinds import DailyDeal, ServerGame
from bot.table.options import Options
from bot.table.players import Computer, Person
from bot.table.solo_score import SoloScore

PLAYERS = (Person(1), Person(2, helped=True), Computer(Level.HARD))
ON_A_SERVER = ServerGame(ServerChannel(1, 2), Options())
AUTOMATIC_MOVES = {Step.STUDY: moves.EndHourglass(), Step.REVEAL: moves.Cover()}


@dataclass(frozen=True)
class SeededGame(ServerGame):
    """A game on a server whose chance follows from a seed, as the daily deal's does."""

    seed: str = ""
    rng_for = DailyDeal.rng_for
    without_secrets = DailyDeal.without_secrets


def seeded_game(seed, **options):
    return SeededGame(ON_A_SERVER.venue, Options(Variant.EASY, **options), seed=seed)


def daily_deal(seed):
    return DailyDeal(Dm(2), ENGLISH, False, seed, date(2026, 1, 1), 1, SoloScore(9, 0, 20), None)


def steps_of(kind, system_seed=0, style=0, players=PLAYERS):
    """Yield the table's draft before each move."""
    system = Random(system_seed)
    draft = TableDraft(lobby.new_game(kind, players, 0, system), 0, system)
    while not draft.state.over:
        yield draft
        automatic = AUTOMATIC_MOVES.get(draft.game.step)
        rng = Random(f"{style} {draft.state.step_number}")
        play.make_move(draft, automatic or choose(public_view(draft.game), Memory(), Level.EASY, rng))
