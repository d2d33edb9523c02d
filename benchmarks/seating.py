"""How often a night's table is the same people as in the round before (H17).

The nights use the bot's own seating and scoring. Their games are played by computers of mixed levels.
"""

from itertools import pairwise
from random import Random

from bot.computer.memory import Level
from bot.game.pieces import Variant
from bot.night import people, rounds
from bot.night.state import MOST_ROUNDS, NightDraft
from bot.table import lobby, play
from bot.table.draft import TableDraft
from bot.table.kinds import ServerGame
from bot.table.options import Options
from bot.table.players import Computer, Person
from harness.playthrough import AUTOMATIC_MOVES, ON_A_SERVER

EASY_CARD = ServerGame(ON_A_SERVER.venue, Options(Variant.EASY))


def finished_game(levels, rng):
    draft = TableDraft(lobby.new_game(EASY_CARD, [*map(Computer, levels)], 0, rng), 0, rng)
    while not draft.state.over:
        automatic = AUTOMATIC_MOVES.get(draft.game.step)
        play.make_move(draft, automatic) if automatic else play.play_computer(draft)
    return draft.state


def seatings_of_a_night(size, rng):
    draft = NightDraft(
        people.new_night(EASY_CARD.venue, EASY_CARD.options, MOST_ROUNDS, Person(1), 0), 0, rng
    )
    for user_id in range(2, size + 1):
        people.join(draft, Person(user_id))
    levels = [rng.choice(list(Level)) for _ in range(size)]
    while not draft.state.over:
        rounds.begin_round(draft, lambda _: True)
        games = (
            finished_game([levels[number] for number in table.seats], rng) for table in draft.state.tables
        )
        rounds.note_games(draft, dict(enumerate(games)))
    return [{frozenset(table.seats) for table in tables} for tables in draft.state.rounds]


def main(nights=300):
    print(f"{nights} nights of {MOST_ROUNDS} rounds: the share in which some table is the same people")
    for size in (5, 6, 8, 12):
        played = [seatings_of_a_night(size, Random(f"{size} {seed}")) for seed in range(nights)]
        at_once = sum(any(one & other for one, other in pairwise(night)) for night in played)
        ever = sum(len(set().union(*night)) < sum(map(len, night)) for night in played)
        print(f"{size} people: {at_once / nights:.0%} as just before, {ever / nights:.0%} as in any round")
