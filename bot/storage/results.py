"""Results and ratings: recorded with the move that ends a game, and read by stats and the leaderboard."""

import sqlite3
from collections.abc import Collection
from dataclasses import astuple
from typing import Any

from bot import tallies
from bot.game.review import Review
from bot.storage.database import Database
from bot.table.players import Person
from bot.table.state import TableState
from bot.tallies import PAGE_SIZE, TREND_GAMES, Accuracy, Leaderboard, Rating, RatingRank, Stats, Tally

_ACCURACY = "right_colours, placed_colours, recalled, chances"
_COUNT_RATED = "SELECT count(*) FROM ratings WHERE guild_id = ?"
_ADD_TALLY = """
    INSERT INTO tallies VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
        games = games + excluded.games, wins = wins + excluded.wins,
        right_colours = right_colours + excluded.right_colours,
        placed_colours = placed_colours + excluded.placed_colours,
        recalled = recalled + excluded.recalled, chances = chances + excluded.chances"""
_SET_RATING = """
    INSERT INTO ratings VALUES (?, ?, ?, ?, ?, 1, ?) ON CONFLICT DO UPDATE SET
        mu = excluded.mu, sigma = excluded.sigma, points = excluded.points,
        games = games + 1, wins = wins + excluded.wins"""


def record_result(connection: sqlite3.Connection, state: TableState, reviews: list[Review]) -> None:
    """Record a finished game's results, tallies and ratings. Private games go under the guild id 0."""
    if not state.kind.can_count:
        return
    results, totals = [], []
    for seat, (player, review) in enumerate(zip(state.players, reviews, strict=True)):
        if isinstance(player, Person) and seat not in state.excused:
            key = (state.venue.guild_id, player.user_id)
            results.append((*key, state.id, *astuple(tallies.accuracy_of(state, seat, review))))
            totals += _tally_rows(key, tallies.tallies_of(state, seat, review))
    connection.executemany("INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?)", results)
    connection.executemany(_ADD_TALLY, totals)
    if state.moves_ratings:
        _rate(connection, state, state.leavers, only_quitters=False)


def record_forfeits(connection: sqlite3.Connection, state: TableState) -> None:
    """Record a loss for those who forfeit a game that has no result. Nobody else's record changes."""
    people = {seat: player for seat, player in enumerate(state.players) if isinstance(player, Person)}
    for seat in state.forfeits:
        key = (state.venue.guild_id, people[seat].user_id)
        connection.executemany(_ADD_TALLY, _tally_rows(key, tallies.tallies_of_a_loss(state)))
    if state.moves_ratings:
        _rate(connection, state, state.forfeits, only_quitters=True)


def _tally_rows(key: tuple[int, int], added: dict[str, Tally]) -> list[tuple[object, ...]]:
    return [(*key, name, tally.games, tally.wins, *astuple(tally.accuracy)) for name, tally in added.items()]


def _rate(
    connection: sqlite3.Connection, state: TableState, quitters: Collection[int], *, only_quitters: bool
) -> None:
    rated = {seat: player for seat, player in enumerate(state.players) if seat not in state.excused}
    users = [player.user_id if isinstance(player, Person) else None for player in rated.values()]
    marks = ",".join("?" * len(users))
    sql = f"SELECT user_id, mu, sigma FROM ratings WHERE guild_id = ? AND user_id IN ({marks})"
    rows = connection.execute(sql, (state.venue.guild_id, *users))
    known = {user_id: Rating(mu, sigma) for user_id, mu, sigma in rows}
    by_seat = [place for seat, place in enumerate(tallies.places(state)) if seat in rated]
    # Someone who asked to be forgotten in mid-game counts as a newcomer, so that the others still move.
    before = [known.get(user_id, Rating()) for user_id in users]
    after = tallies.rate(before, by_seat, [index for index, seat in enumerate(rated) if seat in quitters])
    for seat, user_id, new, place in zip(rated, users, after, by_seat, strict=True):
        if user_id is not None and (seat in quitters or not only_quitters):
            values = new.mu, new.sigma, new.points, place == 1 and seat not in quitters
            connection.execute(_SET_RATING, (state.venue.guild_id, user_id, *values))


class ResultStore:
    def __init__(self, database: Database) -> None:
        self._read = database.read

    async def stats(self, guild_id: int, user_id: int) -> Stats:
        whose = "WHERE guild_id = ? AND user_id = ?"
        summed = f"SELECT category, games, wins, {_ACCURACY} FROM tallies {whose}"
        totals = await self._read(summed, guild_id, user_id)
        newest = f"SELECT {_ACCURACY} FROM results {whose} ORDER BY game_id DESC LIMIT ?"
        recent = await self._read(newest, guild_id, user_id, TREND_GAMES)
        by_category = {name: Tally(games, wins, Accuracy(*rest)) for name, games, wins, *rest in totals}
        rating = await self._read(f"SELECT points FROM ratings {whose}", guild_id, user_id)
        trend = [Accuracy(*row) for row in reversed(recent)]
        return Stats(by_category, trend, rating[0][0] if rating else None)

    async def leaderboard(self, guild_id: int, user_id: int, page: int) -> Leaderboard:
        select = "SELECT user_id, points, games, wins FROM ratings WHERE guild_id = ?"
        ((players,),) = await self._read(_COUNT_RATED, guild_id)
        page, pages = tallies.nearest_page(page, players)
        skipped = page * PAGE_SIZE
        in_order = f"{select} ORDER BY points DESC, user_id LIMIT ? OFFSET ?"
        rows = await self._read(in_order, guild_id, PAGE_SIZE, skipped)
        ranks = [await self._rank(guild_id, row) for row in rows[:1]]
        for position, row in enumerate(rows[1:], start=skipped + 2):
            ranks.append(RatingRank(ranks[-1].place if row[1] == ranks[-1].points else position, *row))
        own = await self._read(f"{select} AND user_id = ?", guild_id, user_id)
        return Leaderboard(page, pages, ranks, await self._rank(guild_id, own[0]) if own else None)

    async def _rank(self, guild_id: int, row: Any) -> RatingRank:
        ((ahead,),) = await self._read(f"{_COUNT_RATED} AND points > ?", guild_id, row[1])
        return RatingRank(ahead + 1, *row)
