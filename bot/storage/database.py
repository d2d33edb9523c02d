"""The connections: one that writes, guarded by a lock, and one that reads."""

import asyncio
import sqlite3
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from typing import Any

import aiosqlite

from bot.storage.copies import expire_copies
from bot.storage.files import Damaged, UnusableDatabase, locked, migrate
from bot.storage.guard import Guard, check_header
from bot.table.store import StoreFailed

BUSY_SECONDS = 0.8  # a click must be answered within 3 s, even if it queues behind one blocked commit
CHECKPOINT_MILLISECONDS = 50  # enough for our own reads to end; every move waits meanwhile

Statement = tuple[str, Sequence[Any]]
_Job = tuple[Sequence[Statement], asyncio.Future[None]]


class Database:
    def __init__(
        self, writer: aiosqlite.Connection, reader: aiosqlite.Connection, suspect: Callable[[], None]
    ) -> None:
        self._writer = writer
        self._reader = reader
        self._suspect = suspect
        self._lock = asyncio.Lock()  # tasks that share a connection share its transaction
        self._waiting: list[_Job] = []
        self._committer: asyncio.Task[None] | None = None

    async def read(self, sql: str, *values: Any) -> list[Any]:
        try:
            return list(await self._reader.execute_fetchall(sql, values))
        except sqlite3.Error as error:
            raise self._failed(error) from error

    async def write(self, *statements: Statement) -> None:
        """Commit all of the statements or none, in any order.

        Writes that arrive during a commit share the next one, so the disk's sync is paid once for all.
        """
        done = asyncio.get_running_loop().create_future()
        self._waiting.append((statements, done))
        if self._committer is None:
            self._committer = asyncio.create_task(self._commit_waiting())
        await done

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[aiosqlite.Connection]:
        """For writes that depend on what they read."""
        async with self._guarded():
            await self._writer.execute("BEGIN IMMEDIATE")
            yield self._writer

    async def drop_old_pages(self) -> bool:
        """Empty the write-ahead log, where deleted rows would otherwise linger. False if it is being read."""
        async with self._lock:
            try:
                await self._writer.execute(f"PRAGMA busy_timeout = {CHECKPOINT_MILLISECONDS}")
                ((busy, *_),) = await self._writer.execute_fetchall("PRAGMA wal_checkpoint(TRUNCATE)")
            except sqlite3.Error:
                return False
            finally:
                await self._writer.execute(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000:.0f}")
        return not busy

    @asynccontextmanager
    async def _guarded(self) -> AsyncIterator[None]:
        async with self._lock:
            try:
                yield
                await self._writer.commit()
            except BaseException as error:
                with suppress(sqlite3.Error, ValueError):
                    await self._writer.rollback()
                if isinstance(error, sqlite3.Error):
                    raise self._failed(error) from error
                raise

    def _failed(self, error: Exception) -> StoreFailed:
        if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            self._suspect()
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
        failure: Exception | None = None
        try:
            async with self._lock:
                # Private to aiosqlite, but one trip to its thread instead of one for each statement.
                await self._writer._execute(_commit_rows, self._writer._conn, rows)  # type: ignore[no-untyped-call]
        except Exception as error:
            failure = error
        if failure and len(jobs) > 1 and not isinstance(failure, sqlite3.OperationalError):
            for job in jobs:  # the fault is one game's, not the disk's, and must not fail the others
                await self._commit([job])
            return
        for _, done in jobs:
            if not done.cancelled():
                done.set_exception(self._failed(failure)) if failure else done.set_result(None)


def _commit_rows(connection: sqlite3.Connection, rows: dict[str, list[Sequence[Any]]]) -> None:
    with connection:
        for sql, many in rows.items():
            connection.executemany(sql, many)


@asynccontextmanager
async def open_database(
    path: Path, on_damage: Callable[[Damaged], object] = lambda _: None
) -> AsyncIterator[Database]:
    """Check, then create or migrate the database, and hold it against a second bot.

    Raises `UnusableDatabase`. If damage is found later, writes fail from then on and `on_damage` is called.
    """
    path = path.resolve()  # noqa: ASYNC240 (nothing else runs yet)
    loop, guard = asyncio.get_running_loop(), Guard(path)

    async def stop_writing(damage: Damaged) -> None:
        with suppress(sqlite3.Error, ValueError):
            await writer.execute("PRAGMA query_only = ON")
        on_damage(damage)

    async with AsyncExitStack() as stack:
        try:
            check_header(path)
            path.parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(locked(path))
            guard.check()
            expire_copies(path, time.time())
            migrate(path)
            stack.enter_context(
                guard.watching(lambda damage: asyncio.run_coroutine_threadsafe(stop_writing(damage), loop))
            )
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
        yield Database(writer, reader, guard.suspect)
