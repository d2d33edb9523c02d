"""Deleting what docs/privacy.md promises to delete."""

import logging
from collections.abc import Collection

from bot.storage.database import Database

log = logging.getLogger(__name__)

KEEP_DEPARTED_SECONDS = 30 * 24 * 3600
BATCH = 100  # games a commit, so that moves elsewhere are not held up

_PERSONAL_TABLES = ("results", "tallies", "ratings")


class Eraser:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def forget(self, user_id: int) -> None:
        # As text, so that it also reaches snapshots that cannot be parsed. A test pins this spelling.
        named, nameless = f'"user_id":{user_id},', '"user_id":null,'
        games = await self._database.read("SELECT id FROM games WHERE instr(snapshot, ?)", named)
        scrub = "UPDATE games SET snapshot = replace(snapshot, ?, ?) WHERE id = ?"
        for start in range(0, len(games), BATCH):
            await self._database.write(
                *((scrub, (named, nameless, *game)) for game in games[start : start + BATCH])
            )
        await self._database.write(
            *((f"DELETE FROM {table} WHERE user_id = ?", (user_id,)) for table in _PERSONAL_TABLES)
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
