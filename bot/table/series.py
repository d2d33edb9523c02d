"""The running score of a game and its rematches."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.game.scoring import standings
from bot.game.state import Game
from bot.table.players import Computer, Person, Player


@dataclass(frozen=True, slots=True)
class Series:
    """The games that led to a rematch. It is stored."""

    games: int
    wins: dict[int, int]  # by user id; a computer's key is -1 for the first, -2 for the second…


def win_keys(players: Sequence[Player]) -> dict[int, int]:
    """Give each seat's key in `Series.wins`."""
    computers = [seat for seat, player in enumerate(players) if isinstance(player, Computer)]
    people = {seat: player.user_id for seat, player in enumerate(players) if isinstance(player, Person)}
    return people | {seat: -number for number, seat in enumerate(computers, start=1)}


def series_after(series: Series | None, players: Sequence[Player], finished: Game) -> Series:
    """Add a finished game to a series, or start one with it."""
    wins, keys = dict(series.wins) if series else {}, win_keys(players)
    for standing in standings(finished):
        if standing.place == 1 and standing.seat in keys:
            wins[keys[standing.seat]] = wins.get(keys[standing.seat], 0) + 1
    return Series((series.games if series else 0) + 1, wins)
