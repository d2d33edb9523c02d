"""Deleting what docs/privacy.md promises to delete."""

import asyncio
import logging
import time
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from bot.clock import Clock, Tasks, Timer
from bot.storage.copies import expire_copies
from bot.storage.daily import expiry_statements
from bot.storage.database import Database, Statement
from bot.storage.erasure_of_copies import erase_from_copies
from bot.storage.formats import read_snapshot
from bot.storage.games import snapshot_statement
from bot.storage.nights import NIGHTS_NAMING, SAVE_NIGHT, snapshot_without
from bot.table.ending import without

log = logging.getLogger(__name__)

KEEP_DEPARTED_SECONDS = 30 * 24 * 3600
WIPE_AGAIN_SECONDS = 6
BATCH = 100  # games a commit, so that moves elsewhere are not held up

_BY_PERSON_AND_SERVER = ("results", "tallies", "ratings")
_BY_PERSON = (*_BY_PERSON_AND_SERVER, "dm_channels", "daily_tries")
# A DM's id leads to its person, and nobody else played there.
_DM_GAMES = """
    DELETE FROM games WHERE id IN (
        SELECT id FROM seats CROSS JOIN games ON id = game_id WHERE user_id = ?1 AND guild_id = 0
        UNION SELECT id FROM games WHERE status = 'unreadable'
            AND channel_id = (SELECT channel_id FROM dm_channels WHERE user_id = ?1))"""
_SCRUB = "UPDATE games SET snapshot = replace(snapshot, ?, 'null')"  # for a snapshot that cannot be parsed


class Eraser:
    def __init__(self, database: Database, path: Path, clock: Clock, tasks: Tasks) -> None:
        self._database, self._path, self._clock, self._tasks = database, path, clock, tasks
        self._next_wipe: Timer | None = None

    async def forget(self, user_id: int) -> bool:
        """All that is in memory must have forgotten the person first. False if some trace has to wait."""
        some_games = (
            "SELECT id, snapshot_version, CAST(snapshot AS BLOB) FROM seats JOIN games ON id = game_id"
            " WHERE user_id = ? LIMIT ?"
        )
        await self._database.write((_DM_GAMES, (user_id,)))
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
        async with self._database.transaction() as connection:  # a night whose row could not be deleted
            for night_id, snapshot in await connection.execute_fetchall(NIGHTS_NAMING, (str(user_id),)):
                await connection.execute(SAVE_NIGHT, (snapshot_without(snapshot, user_id), night_id))
        await self._database.write(
            (f"{_SCRUB} WHERE status = 'unreadable'", (str(user_id),)),
            *((f"DELETE FROM {table} WHERE user_id = ?", (user_id,)) for table in _BY_PERSON),
        )
        copies_clean = await asyncio.to_thread(erase_from_copies, self._path, user_id)
        return await self.wipe_traces() and copies_clean

    async def wipe_traces(self) -> bool:
        """False if something is still reading the old pages, as a backup does. It then keeps trying."""
        wiped = await self._database.empty_wal()
        if self._next_wipe:
            self._next_wipe.cancel()
        if not wiped:
            self._next_wipe = self._clock.call_at(self._clock.now() + WIPE_AGAIN_SECONDS, self._wipe_later)
        return wiped

    def _wipe_later(self) -> None:
        if not self._tasks.stopped:
            self._tasks.spawn(self.wipe_traces())

    async def note_departure(self, guild_id: int, now: float) -> None:
        await self._database.write(("INSERT OR IGNORE INTO departures VALUES (?, ?)", (guild_id, now)))

    async def note_return(self, guild_id: int) -> None:
        await self._database.write(("DELETE FROM departures WHERE guild_id = ?", (guild_id,)))

    async def reconcile(self, present: Collection[int], now: float) -> None:
        """Catch up with the servers that removed or added the bot while it was down."""
        known = await self._database.read(
            "SELECT guild_id FROM games WHERE guild_id UNION SELECT guild_id FROM guild_defaults"
            " UNION SELECT guild_id FROM nights"
        )
        departed = {guild_id for (guild_id,) in await self._database.read("SELECT guild_id FROM departures")}
        for guild_id in {guild_id for (guild_id,) in known}.difference(present, departed):
            await self.note_departure(guild_id, now)
        for guild_id in departed.intersection(present):
            await self.note_return(guild_id)

    async def purge_expired(self, now: float) -> None:
        expire_copies(self._path, time.time())  # a file's age goes by the system's clock
        await self._database.write(*expiry_statements(self._clock.today()))
        overdue = "SELECT guild_id FROM departures WHERE departed_at <= ?"
        some_games = "SELECT id FROM games WHERE guild_id = ? LIMIT ?"
        for (guild_id,) in await self._database.read(overdue, now - KEEP_DEPARTED_SECONDS):
            while games := await self._database.read(some_games, guild_id, BATCH):
                await self._database.write(*(("DELETE FROM games WHERE id = ?", game) for game in games))
            tables = (*_BY_PERSON_AND_SERVER, "nights", "guild_defaults", "departures")
            await self._database.write(
                *((f"DELETE FROM {table} WHERE guild_id = ?", (guild_id,)) for table in tables)
            )
            log.info("server %d: its data is deleted, 30 days after the bot left", guild_id)


def _erase_from(game_id: int, version: int, snapshot: bytes, user_id: int) -> Statement:
    try:
        return snapshot_statement(replace(without(read_snapshot(version, snapshot), user_id), id=game_id))
    except ValueError:
        return f"{_SCRUB} WHERE id = ?", (str(user_id), game_id)
