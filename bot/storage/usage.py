"""How much the bot is played, counted from what it stores anyway."""

from dataclasses import dataclass
from pathlib import Path

from bot.storage.files import UnusableDatabase, read_version, reading

_COUNTS_SINCE_FORMAT, _PLAYED_SINCE_FORMAT = 4, 7

_GAMES = "SELECT day, begun, finished, abandoned FROM usage WHERE day >= ?"
# A game in a DM has the guild id 0.
_SERVERS = "SELECT ended_on, count(DISTINCT nullif(guild_id, 0)) FROM games WHERE ended_on >= ? GROUP BY 1"
_PEOPLE = """
    SELECT ended_on, count(DISTINCT user_id) FROM {seats} CROSS JOIN games ON games.id = game_id
    WHERE ended_on >= ? GROUP BY 1"""
_TOTAL = """
    SELECT (SELECT count(DISTINCT nullif(guild_id, 0)) FROM games),
        (SELECT count(DISTINCT user_id) FROM {seats}),
        ifnull(sum(begun), 0), ifnull(sum(finished), 0), ifnull(sum(abandoned), 0)
    FROM usage"""


@dataclass(frozen=True)
class Counts:
    """One row of `pstro usage`."""

    servers: int
    people: int
    begun: int
    finished: int
    abandoned: int


def read_usage(path: Path, since: str) -> tuple[dict[str, Counts], Counts]:
    """Count each UTC day from `since` on that saw a game, and the total of all time."""
    version = read_version(path)
    if version < _COUNTS_SINCE_FORMAT:
        raise UnusableDatabase(
            f"The database {path} is in an older format, which counts nothing. Start the bot once."
        )
    seats = "(SELECT * FROM seats WHERE played)" if version >= _PLAYED_SINCE_FORMAT else "seats"
    with reading(path) as connection:
        connection.execute("BEGIN")  # so that all counts come from one snapshot
        games = {day: counts for day, *counts in connection.execute(_GAMES, (since,))}
        servers = dict(connection.execute(_SERVERS, (since,)))
        people = dict(connection.execute(_PEOPLE.format(seats=seats), (since,)))
        total = Counts(*connection.execute(_TOTAL.format(seats=seats)).fetchone())
    days = {
        day: Counts(servers.get(day, 0), people.get(day, 0), *games.get(day, (0, 0, 0)))
        for day in sorted({*games, *servers})
    }
    return days, total
