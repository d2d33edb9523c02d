"""The computer's score on a daily deal (H16)."""

from datetime import date
from random import Random

from bot.computer.memory import Level
from bot.engine.venue import Dm
from bot.game import moves
from bot.game.state import Step
from bot.locales.languages import ENGLISH
from bot.table import lobby, play
from bot.table.draft import TableDraft
from bot.table.kinds import DailyDeal
from bot.table.players import Computer
from bot.table.solo_score import SoloScore


def computers_score(seed: str) -> SoloScore:
    """Let the hard computer play this deal in a draft. Its choices are seeded too, so all see one score."""
    deal = DailyDeal(Dm(0), ENGLISH, False, seed, date.min, 0, SoloScore(0, 0, 0), None)
    draft = TableDraft(lobby.new_game(deal, [Computer(Level.HARD)], 0, Random()), 0, Random())
    play.make_move(draft, moves.EndHourglass())
    while not draft.state.over:
        if draft.game.step is Step.REVEAL:
            play.make_move(draft, moves.Cover())
        else:
            play.play_computer(draft)
    return SoloScore.of(draft.game)
