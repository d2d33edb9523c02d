"""Deleting what docs/privacy.md promises to delete."""

import logging
from collections.abc import Collection
from dataclasses import replace

from bot.storage.database import Database, Statement
from bot.storage.formats import read_snapshot
from bot.storage.games import snapshot_statement
from bot.table.ending import without

log = logging.getLogger(__name__)

KEEP_DEPARTED_SECONDS = 30 * 24 * 3600
BATCH = 100  # games a commit, so that moves elsewhere are not held up

_PERSONAL_TABLES = ("results", "tallies", "ratings")
_SCRUB = "UPDATE games SET snapshot = replace(snapshot, ?, 'null')"  # for a snapshot that cannot be parsed


class Eraser:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def forget(self, user_id: int) -> None:
        """For games that are not in memory. Those that are must have forgotten the person first."""
        some_games = (
            "SELECT id, snapshot_version, CAST(snapshot AS BLOB) FROM seats JOIN games ON id = game_id"
            " WHERE user_id = ? LIMIT ?"
        )
        while True:
            # In one transaction, or two people who ask at once could write each other back.
            async with self._database.transaction() as connection:
                games = list(await connection.execute_fetchall(some_games, (user_id, BATCH)))
                for game_id, version, snapshot in games:
                    await connection.execute(*_erase_from(game_id, version, snapshot, user_id))
                await connection.executemany(
                    "DELETE FROM seats WHERE user_id = ? AND game_id = ?",
                    [(user_id, game[0]) for game in games],
                )
            if len(games) < BATCH:
                break
        await self._database.write(
            (f"{_SCRUB} WHERE status = 'unreadable'", (str(user_id),)),
            *((f"DELETE FROM {table} WHERE user_id = ?", (user_id,)) for table in _PERSONAL_TABLES),
        )
        await self._database.drop_old_pages()

    async def note_departure(self, guild_id: int, now: float) -> None:
        await self._database.write(("INSERT OR IGNORE INTO departures VALUES (?, ?)", (guild_id, now)))

    async def note_return(self, guild_id: int) -> None:
        await self._database.write(("DELETE FROM departures WHERE guild_id = ?", (guild_id,)))

    async def reconcile(self, present: Collection[int], now: float) -> None:
        """Catch up with the servers that removed or added the bot while it was down."""
        known = await self._database.read(
            "SELECT guild_id FROM games UNION SELECT guild_id FROM guild_defaults"
        )
        departed = {guild_id for (guild_id,) in await self._database.read("SELECT guild_id FROM departures")}
        for guild_id in {guild_id for (guild_id,) in known}.difference(present, departed):
            await self.note_departure(guild_id, now)
        for guild_id in departed.intersection(present):
            await self.note_return(guild_id)

    async def purge_departed(self, now: float) -> None:
        overdue = "SELECT guild_id FROM departures WHERE departed_at <= ?"
        some_games = "SELECT id FROM games WHERE guild_id = ? LIMIT ?"
        for (guild_id,) in await self._database.read(overdue, now - KEEP_DEPARTED_SECONDS):
            while games := await self._database.read(some_games, guild_id, BATCH):
                await self._database.write(*(("DELETE FROM games WHERE id = ?", game) for game in games))
            tables = (*_PERSONAL_TABLES, "guild_defaults", "departures")
            await self._database.write(
                *((f"DELETE FROM {table} WHERE guild_id = ?", (guild_id,)) for table in tables)
            )
            await self._database.drop_old_pages()
            log.info("server %d: its data is deleted, 30 days after the bot left", guild_id)


def _erase_from(game_id: int, version: int, snapshot: bytes, user_id: int) -> Statement:
    try:
        return snapshot_statement(replace(without(read_snapshot(version, snapshot), user_id), id=game_id))
    except ValueError:
        return f"{_SCRUB} WHERE id = ?", (str(user_id), game_id)
