"""The running score of a game and its rematches."""

from collections.abc import Sequence

from bot.game.scoring import standings
from bot.game.state import Game
from bot.table.players import Computer, Person, Player
from bot.table.setup import Run


def run_keys(players: Sequence[Player]) -> dict[int, int]:
    """By seat: the key under which its wins are counted."""
    computers = [seat for seat, player in enumerate(players) if isinstance(player, Computer)]
    people = {seat: player.user_id for seat, player in enumerate(players) if isinstance(player, Person)}
    return people | {seat: -number for number, seat in enumerate(computers, start=1)}


def run_after(run: Run | None, players: Sequence[Player], finished: Game) -> Run:
    wins, keys = dict(run.wins) if run else {}, run_keys(players)
    for standing in standings(finished):
        if standing.place == 1 and standing.seat in keys:
            wins[keys[standing.seat]] = wins.get(keys[standing.seat], 0) + 1
    return Run((run.games if run else 0) + 1, wins)
