"""Erases a person who asks for it, and deletes data that has expired, as docs/privacy.md promises."""

import asyncio
import logging
import time
from collections.abc import Collection
from math import inf
from pathlib import Path

import orjson

from bot.clock import Alarm, Clock, Tasks
from bot.engine.store import StoreFailed
from bot.storage.copies import backups_are_hidden, backups_folder, expire_copies, own_copies
from bot.storage.daily import expire_marks
from bot.storage.database import Database
from bot.storage.days import Days
from bot.storage.departures import cancel_departure
from bot.storage.erasure_marker import ErasureMarker
from bot.storage.erasure_of_copies import erase_from_copies
from bot.storage.erasure_of_rows import BATCH, erase, json_without
from bot.storage.formats import SNAPSHOT_VERSION, read_snapshot, write_snapshot
from bot.storage.lists import ListStore
from bot.table.state import TableState

log = logging.getLogger(__name__)

KEEP_DEPARTED_SECONDS = 30 * 24 * 3600
WIPE_AGAIN_SECONDS = 6

# Not `daily_tries`, whose rows belong to a person and lose their server when their day closes.
_SERVER_TABLES = (
    *("results", "tallies", "ratings", "nights", "guild_defaults", "departures"),
    *("daily_points", "champions", "daily_servers"),
)


def table_without(state: TableState, user_id: int) -> TableState:
    """Return the same table with nothing that leads to this person."""
    erased = json_without(orjson.loads(write_snapshot(state)), user_id)
    return read_snapshot(SNAPSHOT_VERSION, orjson.dumps(erased))


class Eraser:
    def __init__(
        self, database: Database, path: Path, clock: Clock, tasks: Tasks, days: Days, lists: ListStore
    ) -> None:
        self._database, self._path, self._clock, self._tasks = database, path, clock, tasks
        self._days, self._lists = days, lists
        self._next_wipe = Alarm(clock, self._start_wiping)
        self._folder = backups_folder(path)
        # By user id. The folder stands for the copies in it, until it can be listed.
        self._copies_to_clean: dict[int, list[Path]] = {}
        self.marker = ErasureMarker(path)
        self.copies_lock = asyncio.Lock()  # held while a copy is cleaned, and while a backup is written

    async def forget(self, user_id: int) -> bool:
        """Erase a person from the database and the bot's own copies. False if some trace has to wait.

        Erase them from the tables, nights and ledgers in memory first, or the next save writes them back.
        """
        await self._lists.close_for(user_id)  # so that the others keep the points and months that are theirs
        self.marker.begin(user_id)
        try:
            while not await self._database.run(erase, user_id):
                pass
        except StoreFailed:  # the person is told, and can ask again
            if user_id not in self._copies_to_clean:
                self.marker.end(user_id)
            raise
        async with self.copies_lock:  # a backup that began before the erasure has to be listed too
            waiting = await self._clean(user_id, [self._folder])
        for each in waiting:
            remedy = "make %s readable" if each == self._folder else "free %s for writing or delete it"
            log.error("database: %s: someone asked to be forgotten", remedy % each)
        return await self.wipe_traces() and not waiting

    async def wipe_traces(self) -> bool:
        """Clear what is erased out of the -wal and the copies, now or later. False if the -wal is in use."""
        async with self.copies_lock:  # or emptying the -wal would wait for a backup, and moves with it
            for user_id, copies in list(self._copies_to_clean.items()):
                await self._clean(user_id, copies)
            wiped = await self._database.empty_wal()
        done = wiped and not self._copies_to_clean
        self._next_wipe.set(inf if done else self._clock.now() + WIPE_AGAIN_SECONDS)
        return wiped

    async def _clean(self, user_id: int, copies: list[Path]) -> list[Path]:
        """Erase a person from these copies, and note and return those that have to wait."""
        if waiting := await asyncio.to_thread(self._list_and_erase, user_id, copies):
            self._copies_to_clean[user_id] = waiting
        else:
            self._copies_to_clean.pop(user_id, None)
            self.marker.end(user_id)
        return waiting

    def _list_and_erase(self, user_id: int, copies: list[Path]) -> list[Path]:
        hidden = backups_are_hidden(self._path)
        if self._folder in copies:
            copies = own_copies(self._path)
        waiting = erase_from_copies(copies, user_id, lambda: self._tasks.stopped)
        # Asked again, since a copy whose disk has just gone away looks as if it had been deleted.
        return [*waiting, self._folder] if hidden or backups_are_hidden(self._path) else waiting

    def _start_wiping(self) -> None:
        if not self._tasks.stopped:
            self._tasks.spawn(self.wipe_traces())

    async def note_departure(self, guild_id: int, now: float) -> None:
        await self._database.write(("INSERT OR IGNORE INTO departures VALUES (?, ?)", (guild_id, now)))

    async def note_return(self, guild_id: int) -> None:
        await self._database.write(cancel_departure(guild_id))

    async def tidy(self, present: Collection[int]) -> None:
        """Delete all that has expired. `present` are the servers that the bot is in."""
        try:
            await self.note_absences(present, self._clock.time_of_day())
            await self.purge_expired(self._clock.time_of_day())
            await self.wipe_traces()
        except StoreFailed as failure:
            log.error("old data could not be deleted, and waits for the next attempt: %s", failure)

    async def note_absences(self, present: Collection[int], now: float) -> None:
        """Catch up with the servers that removed or added the bot while it was down."""
        known = await self._database.read(
            "SELECT guild_id FROM games WHERE guild_id UNION SELECT guild_id FROM guild_defaults"
            " UNION SELECT guild_id FROM nights UNION SELECT guild_id FROM daily_servers"
        )
        departed = {guild_id for (guild_id,) in await self._database.read("SELECT guild_id FROM departures")}
        for guild_id in {guild_id for (guild_id,) in known}.difference(present, departed):
            await self.note_departure(guild_id, now)
        for guild_id in departed.intersection(present):
            await self.note_return(guild_id)

    async def purge_expired(self, now: float) -> None:
        """Delete old copies, what past days no longer need, and servers that the bot left long ago."""
        expire_copies(self._path, time.time())  # a file's age goes by the system's clock
        await self._database.write(expire_marks(self._days.today))
        await self._lists.close_all()
        overdue = "SELECT guild_id FROM departures WHERE departed_at <= ?"
        some_games = "SELECT id FROM games WHERE guild_id = ? LIMIT ?"
        for (guild_id,) in await self._database.read(overdue, now - KEEP_DEPARTED_SECONDS):
            while games := await self._database.read(some_games, guild_id, BATCH):
                await self._database.write(*(("DELETE FROM games WHERE id = ?", game) for game in games))
            deletions = [(f"DELETE FROM {name} WHERE guild_id = ?", (guild_id,)) for name in _SERVER_TABLES]
            await self._database.write(*deletions)
            log.info("server %d: its data is deleted, 30 days after the bot left", guild_id)
