"""What the stores of nights and of morning posts share: one SQL row for each state, with its JSON."""

import logging
import sqlite3
from abc import ABC, abstractmethod
from dataclasses import replace
from typing import ClassVar, Generic

from bot.engine.state import Draft, S
from bot.storage.database import Database, Statement

log = logging.getLogger(__name__)


class SnapshotStore(ABC, Generic[S]):
    """Stores states in a table with the columns `id`, `guild_id` and `snapshot`, until they are settled."""

    table: ClassVar[str]
    ledger_column: ClassVar[str]  # or "NULL", if the table has none
    unreadable_message: ClassVar[str]  # for the log, with a %d for the id

    def __init__(self, database: Database) -> None:
        self._database = database

    async def create(self, state: S) -> S:
        return await self._database.transact(self._insert, state)

    def _insert(self, connection: sqlite3.Connection, state: S) -> S:
        insert = f"INSERT INTO {self.table} (guild_id, snapshot) VALUES (?, '')"
        cursor = connection.execute(insert, (state.venue.guild_id,))
        assert cursor.lastrowid
        state = replace(state, id=cursor.lastrowid)
        for statement in (self._save_statement(state), *self._creation_statements(state)):
            connection.execute(*statement)
        return state

    async def save(self, before: S, draft: Draft[S]) -> None:
        await self._database.write(self._save_statement(draft.state))

    async def load(self) -> list[tuple[S, bytes | None]]:
        """Load every state with its ledger, and delete any that cannot be read."""
        sql = f"SELECT id, CAST(snapshot AS BLOB), CAST({self.ledger_column} AS BLOB) FROM {self.table}"
        loaded = []
        for state_id, snapshot, ledger in await self._database.read(sql):
            try:
                loaded.append((self._read(snapshot), ledger))
            except ValueError:
                log.error(self.unreadable_message, state_id)
                await self.settle(state_id)
        return loaded

    async def settle(self, state_id: int) -> None:
        await self._database.write((f"DELETE FROM {self.table} WHERE id = ?", (state_id,)))

    @abstractmethod
    def _read(self, snapshot: bytes) -> S:
        """Read a snapshot. Raises `ValueError`."""

    @abstractmethod
    def _write(self, state: S) -> str: ...

    def _creation_statements(self, state: S) -> list[Statement]:
        """Give any other statements that share the commit of a new state."""
        return []

    def _save_statement(self, state: S) -> Statement:
        return f"UPDATE {self.table} SET snapshot = ? WHERE id = ?", (self._write(state), state.id)
