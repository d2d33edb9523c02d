"""Opens the database, and runs the bot's queries on one connection that writes and one that reads."""

import asyncio
import logging
import sqlite3
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import Any, TypeVar

import aiosqlite

from bot.engine.store import StoreFailed
from bot.storage.copies import expire_copies
from bot.storage.daily_backups import warn_of_fresh_start
from bot.storage.files import (
    Damaged,
    UnusableDatabase,
    check_every_page,
    create_if_empty,
    is_backup,
    locked,
    migrate,
    writing,
)
from bot.storage.guard import Guard, check_header
from bot.storage.numbering import skip_used_numbers
from bot.storage.paths import beside
from bot.storage.restored_mornings import catch_up_mornings

log = logging.getLogger(__name__)

BUSY_SECONDS = 0.8  # a click must be answered within 3 s, even if it queues behind one blocked commit
CHECKPOINT_MILLISECONDS = 50  # enough for our own reads to end; every move waits meanwhile

Statement = tuple[str, Sequence[Any]]
_Job = tuple[Sequence[Statement], asyncio.Future[None]]
_Result = TypeVar("_Result")


class Database:
    """Runs queries off the event loop. Any failure of SQLite is raised as `StoreFailed`."""

    def __init__(self, writer: aiosqlite.Connection, reader: aiosqlite.Connection, guard: Guard) -> None:
        self._writer, self._reader, self.guard = writer, reader, guard
        self._lock = asyncio.Lock()  # tasks that share a connection share its transaction
        self._waiting: list[_Job] = []
        self._committer: asyncio.Task[None] | None = None

    async def read(self, sql: str, *values: Any) -> list[Any]:
        try:
            return list(await self._reader.execute_fetchall(sql, values))
        except sqlite3.Error as error:
            raise self._failed(error) from error

    async def write(self, *statements: Statement) -> None:
        """Commit all of the statements or none. They may be run in another order.

        Writes that arrive during a commit share the next one, so the disk's sync is paid once for all.
        """
        done = asyncio.get_running_loop().create_future()
        self._waiting.append((statements, done))
        if self._committer is None:
            self._committer = asyncio.create_task(self._commit_waiting())
        await done

    async def transact(self, work: Callable[..., _Result], *arguments: Any) -> _Result:
        """Call `work(connection, *arguments)` as one transaction, for writes that depend on what they read.

        It runs whole in the connection's thread. All moves would otherwise wait for a turn of the event loop
        at each of its statements.
        """
        return await self.run(_in_transaction, work, *arguments)

    async def run(self, work: Callable[..., _Result], *arguments: Any) -> _Result:
        """Call `work(connection, *arguments)` in the writing connection's thread. It commits for itself."""
        async with self._lock:
            try:
                self.guard.require_sound()
                # Private to aiosqlite, but one trip to its thread instead of one for each statement.
                result: _Result = await self._writer._execute(work, self._writer._conn, *arguments)  # type: ignore[no-untyped-call]
            except (sqlite3.Error, Damaged) as error:
                raise self._failed(error) from error
        return result

    async def empty_wal(self) -> bool:
        """Empty the write-ahead log, where deleted rows would otherwise linger. False if it is being read."""
        try:
            return await self.run(_empty_wal)
        except StoreFailed:
            return False

    def _failed(self, error: Exception) -> StoreFailed:
        if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            self.guard.check_now()
        return StoreFailed(error)

    async def _commit_waiting(self) -> None:
        try:
            while self._waiting:
                jobs, self._waiting = self._waiting, []
                await self._commit(jobs)
        finally:
            self._committer = None

    async def _commit(self, jobs: list[_Job]) -> None:
        rows: dict[str, list[Sequence[Any]]] = {}
        for statements, _ in jobs:
            for sql, values in statements:
                rows.setdefault(sql, []).append(values)
        failure: StoreFailed | None = None
        try:
            await self.run(_commit_rows, rows)
        except Exception as error:
            failure = error if isinstance(error, StoreFailed) else StoreFailed(error)
        if failure and len(jobs) > 1 and not isinstance(failure.__cause__, sqlite3.OperationalError):
            for job in jobs:  # the fault is one game's, not the disk's, and must not fail the others
                await self._commit([job])
            return
        for _, done in jobs:
            if not done.cancelled():
                done.set_exception(StoreFailed(*failure.args)) if failure else done.set_result(None)


def _in_transaction(connection: sqlite3.Connection, work: Callable[..., _Result], *arguments: Any) -> _Result:
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        return work(connection, *arguments)


def _commit_rows(connection: sqlite3.Connection, rows: dict[str, list[Sequence[Any]]]) -> None:
    with connection:
        for sql, many in rows.items():
            connection.executemany(sql, many)


def _empty_wal(connection: sqlite3.Connection) -> bool:
    connection.execute(f"PRAGMA busy_timeout = {CHECKPOINT_MILLISECONDS}")
    try:
        return not connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
    finally:
        connection.execute(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000:.0f}")


@asynccontextmanager
async def open_database(
    path: Path, on_damage: Callable[[Damaged], object] = lambda _: None
) -> AsyncIterator[Database]:
    """Check the whole database, create or migrate it, and lock it against a second bot.

    Raises `UnusableDatabase`. If damage is found later, writes fail from then on and `on_damage` is called.
    """
    path = path.resolve()  # noqa: ASYNC240 (nothing else runs yet)
    async with AsyncExitStack() as stack:
        try:
            version = check_header(path)
            path.parent.mkdir(parents=True, exist_ok=True)
            create_if_empty(path)  # before `locked`: a lock file and an empty file mean damage
            stack.enter_context(locked(path))
            check_every_page(path)
            beside(path, ".checked").unlink(missing_ok=True)  # older releases kept this file
            expire_copies(path, time.time())
            if not version:
                warn_of_fresh_start(path, time.time())
            if version and is_backup(path):  # put here by hand. Migrating would hide that.
                with writing(path) as connection, connection:
                    skip_used_numbers(connection, None)
                    catch_up_mornings(connection, None)
                log.warning(
                    "database: it is a backup, so all in it goes on. `pstro restore` closes what is stale."
                )
            migrate(path)
            guard = stack.enter_context(Guard(path, on_damage).checking_daily())
            writer = await stack.enter_async_context(aiosqlite.connect(path, timeout=BUSY_SECONDS))
            await writer.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;"
            )
            reader = await stack.enter_async_context(aiosqlite.connect(path, timeout=BUSY_SECONDS))
        except (OSError, sqlite3.Error) as error:
            raise UnusableDatabase(
                f"Cannot open the database {path}: {error}. PSTRO_DB must name a file in a folder that "
                "this user can write to, on a disk with free space."
            ) from error
        yield Database(writer, reader, guard)
