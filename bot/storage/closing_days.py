"""Closes a server's lists once it is too late for them: fixes each day's points, and each month's champions.

Nothing does this at a set time. Whatever reads the lists, or erases from them, closes them first.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Any

from bot.daily.calendar import ONE_DAY, Calendar, month_before, month_of, open_month
from bot.daily.ranking import DayPoints, points_of_day, rank_day, rank_month
from bot.table.solo_score import SoloScore

# Each takes a guild id, and the first and the last day.
LISTED_TRIES = """SELECT day, user_id, right_fields, multis, turns FROM daily_tries
    WHERE guild_id = ? AND day BETWEEN ? AND ? AND listed AND turns IS NOT NULL ORDER BY day, game_id"""
FIXED_POINTS = "SELECT user_id, points, won FROM daily_points WHERE guild_id = ? AND day BETWEEN ? AND ?"

SERVER = "SELECT last_played, streak, open_month FROM daily_servers WHERE guild_id = ?"
# Takes a guild id, the last closed day, and the open month.
IS_DUE = """SELECT 1 FROM daily_tries WHERE guild_id = ?1 AND day <= ?2
    UNION ALL SELECT 1 FROM daily_servers WHERE guild_id = ?1 AND open_month < ?3 LIMIT 1"""


@dataclass
class ServerRecord:
    """A row of `daily_servers`."""

    last_played: date = date.min
    streak: int = 0
    open_month: date = date.min

    @classmethod
    def of(cls, rows: list[Any]) -> "ServerRecord":
        return (
            cls(date.fromisoformat(rows[0][0]), rows[0][1], date.fromisoformat(rows[0][2])) if rows else cls()
        )


def last_day(month: date) -> date:
    return month_of(month + 31 * ONE_DAY) - ONE_DAY


def points_by_day(listed_tries: Iterable[Any]) -> dict[date, list[DayPoints]]:
    """Work out the points for the rows of `LISTED_TRIES`."""
    scores: dict[date, dict[int, SoloScore]] = defaultdict(dict)
    for day, user_id, *score in listed_tries:
        scores[date.fromisoformat(day)][user_id] = SoloScore(*score)
    return {day: points_of_day(rank_day(each)) for day, each in scores.items()}


def close_days(connection: sqlite3.Connection, guild_id: int, calendar: Calendar, last_closed: date) -> None:
    """Close a server's days up to this one, and the months that end with them, and commit."""
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        record = ServerRecord.of(connection.execute(SERVER, (guild_id,)).fetchall())
        tries = connection.execute(LISTED_TRIES, (guild_id, "", str(last_closed)))
        for day, points in points_by_day(tries).items():
            rows = [(guild_id, str(day), *each) for each in points]
            connection.executemany("INSERT OR IGNORE INTO daily_points VALUES (?, ?, ?, ?, ?)", rows)
            if day > record.last_played:
                record.streak = 1 if calendar.missed(record.last_played, day) > 0 else record.streak + 1
                record.last_played = day
        off_the_server = "UPDATE daily_tries SET guild_id = 0 WHERE guild_id = ? AND day <= ?"
        connection.execute(off_the_server, (guild_id, str(last_closed)))
        if record.open_month < open_month(last_closed):
            _close_months(connection, guild_id, record.open_month, open_month(last_closed))
            record.open_month = open_month(last_closed)
        if record.streak:
            values = guild_id, str(record.last_played), record.streak, str(record.open_month)
            connection.execute("REPLACE INTO daily_servers VALUES (?, ?, ?, ?)", values)


def _close_months(connection: sqlite3.Connection, guild_id: int, first: date, still_open: date) -> None:
    """Note the champions of these months, and delete the points of all but the last."""
    played = "SELECT DISTINCT day FROM daily_points WHERE guild_id = ? AND day >= ? AND day < ?"
    days = connection.execute(played, (guild_id, str(first), str(still_open))).fetchall()
    for month in {month_of(date.fromisoformat(day)) for (day,) in days}:
        rows = connection.execute(FIXED_POINTS, (guild_id, str(month), str(last_day(month))))
        ranks = rank_month(DayPoints(*row) for row in rows)
        champions = [(guild_id, str(month), rank.user_id, rank.points) for rank in ranks if rank.place == 1]
        connection.executemany("INSERT OR IGNORE INTO champions VALUES (?, ?, ?, ?)", champions)
    expired = "DELETE FROM daily_points WHERE guild_id = ? AND day < ?"
    connection.execute(expired, (guild_id, str(month_before(still_open))))
