"""Results and ratings: recorded with the move that ends a game, and read by stats and the leaderboard."""

from dataclasses import astuple
from typing import Any

import aiosqlite

from bot.game.review import Review
from bot.storage.database import Database
from bot.table.players import Person
from bot.table.state import TableState
from bot.tallies import (
    PAGE_SIZE,
    TREND_GAMES,
    Accuracy,
    Leaderboard,
    Rating,
    RatingRank,
    Stats,
    Tally,
    places,
    rate,
    tallies_of,
)

_ACCURACY = "right_colours, placed_colours, recalled, chances"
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


async def record_result(connection: aiosqlite.Connection, state: TableState, reviews: list[Review]) -> None:
    """Record a finished game's results, tallies and ratings. Private games go under the guild id 0."""
    if not state.kind.counts:
        return
    results, tallies = [], []
    for seat, (player, review) in enumerate(zip(state.players, reviews, strict=True)):
        if isinstance(player, Person) and seat not in state.excused:
            key = (state.venue.guild_id, player.user_id)
            added = tallies_of(state, seat, review)
            results.append((*key, state.id, review.right, review.placed, review.recalled, review.chances))
            tallies += [(*key, name, t.games, t.wins, *astuple(t.accuracy)) for name, t in added.items()]
    await connection.executemany("INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?)", results)
    await connection.executemany(_ADD_TALLY, tallies)
    if state.rated:
        await _rate(connection, state)


async def _rate(connection: aiosqlite.Connection, state: TableState) -> None:
    rated = {seat: player for seat, player in enumerate(state.players) if seat not in state.excused}
    users = [player.user_id if isinstance(player, Person) else None for player in rated.values()]
    marks = ",".join("?" * len(users))
    rows = await connection.execute_fetchall(
        f"SELECT user_id, mu, sigma FROM ratings WHERE guild_id = ? AND user_id IN ({marks})",
        (state.venue.guild_id, *users),
    )
    known = {user_id: Rating(mu, sigma) for user_id, mu, sigma in rows}
    by_seat = [place for seat, place in enumerate(places(state)) if seat in rated]
    # Someone who asked to be forgotten in mid-game counts as a newcomer, so that the others still move.
    after = rate([known.get(user_id, Rating()) for user_id in users], by_seat)
    await connection.executemany(
        _SET_RATING,
        [
            (state.venue.guild_id, user_id, rating.mu, rating.sigma, rating.points, place == 1)
            for user_id, rating, place in zip(users, after, by_seat, strict=True)
            if user_id is not None
        ],
    )


class ResultStore:
    def __init__(self, database: Database) -> None:
        self._read = database.read

    async def stats(self, guild_id: int, user_id: int) -> Stats:
        whose = "WHERE guild_id = ? AND user_id = ?"
        totals = await self._read(
            f"SELECT category, games, wins, {_ACCURACY} FROM tallies {whose}", guild_id, user_id
        )
        recent = await self._read(
            f"SELECT {_ACCURACY} FROM results {whose} ORDER BY game_id DESC LIMIT ?",
            guild_id,
            user_id,
            TREND_GAMES,
        )
        tallies = {name: Tally(games, wins, Accuracy(*rest)) for name, games, wins, *rest in totals}
        rating = await self._read(f"SELECT points FROM ratings {whose}", guild_id, user_id)
        return Stats(tallies, [Accuracy(*row) for row in reversed(recent)], rating[0][0] if rating else None)

    async def leaderboard(self, guild_id: int, user_id: int, page: int) -> Leaderboard:
        select = "SELECT user_id, points, games, wins FROM ratings WHERE guild_id = ?"
        ((players,),) = await self._read("SELECT count(*) FROM ratings WHERE guild_id = ?", guild_id)
        pages = max(1, -(-players // PAGE_SIZE))
        page = min(page, pages - 1)
        skipped = page * PAGE_SIZE
        rows = await self._read(
            f"{select} ORDER BY points DESC, user_id LIMIT ? OFFSET ?", guild_id, PAGE_SIZE, skipped
        )
        ranks = [await self._rank(guild_id, row) for row in rows[:1]]
        for position, row in enumerate(rows[1:], start=skipped + 2):
            ranks.append(RatingRank(ranks[-1].place if row[1] == ranks[-1].points else position, *row))
        own = await self._read(f"{select} AND user_id = ?", guild_id, user_id)
        return Leaderboard(page, pages, ranks, await self._rank(guild_id, own[0]) if own else None)

    async def _rank(self, guild_id: int, row: Any) -> RatingRank:
        ((ahead,),) = await self._read(
            "SELECT count(*) FROM ratings WHERE guild_id = ? AND points > ?", guild_id, row[1]
        )
        return RatingRank(ahead + 1, *row)
