"""The daily deal (H16): its score, the computer's attempt at it, and streaks."""

from collections.abc import Collection
from datetime import date, timedelta
from random import Random

from bot.computer.memory import Level
from bot.game import moves
from bot.game.scoring import standings
from bot.game.state import Game, Step
from bot.table import lobby, play
from bot.table.change import Change
from bot.table.players import Computer
from bot.table.setup import Score, Setup
from bot.table.state import TableState


def score_of(finished: Game) -> Score:
    (standing,) = standings(finished)
    return Score(standing.score, standing.multis, finished.turn)


def computers_score(setup: Setup) -> Score:
    """It plays a draft that is never saved. Its whims come from the day's luck too, so all see one score."""
    change = Change(TableState(0, setup, (Computer(Level.HARD),), 0), 0, Random())
    lobby.deal_cards(change)
    play.make_move(change, moves.EndHourglass())
    while not change.state.over:
        if change.game.step is Step.REVEAL:
            play.make_move(change, moves.Cover())
        else:
            play.play_computer(change)
    return score_of(change.game)


def streak_up_to(last: date, played: Collection[date]) -> int:
    days = 0
    while last - timedelta(days) in played:
        days += 1
    return days
