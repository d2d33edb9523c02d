"""Stores the servers' morning posts."""

import logging
from dataclasses import replace

from pydantic import TypeAdapter

from bot.daily.state import MorningDraft, MorningState
from bot.storage.database import Database

log = logging.getLogger(__name__)

_SNAPSHOT = TypeAdapter(MorningState)
_CREATE = "INSERT INTO mornings (guild_id, snapshot) VALUES (?, '')"
_SAVE = "UPDATE mornings SET snapshot = ? WHERE id = ?"


class MorningStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def create(self, state: MorningState) -> MorningState:
        guild_id = state.venue.guild_id
        async with self._database.transaction() as connection:
            cursor = await connection.execute(_CREATE, (guild_id,))
            assert cursor.lastrowid
            state = replace(state, id=cursor.lastrowid)
            await connection.execute(_SAVE, (_write(state), state.id))
        return state

    async def save(self, before: MorningState, draft: MorningDraft) -> None:
        await self._database.write((_SAVE, (_write(draft.state), before.id)))

    async def load(self) -> list[tuple[MorningState, bytes | None]]:
        """Load every morning post, and turn off any that cannot be read."""
        loaded: list[tuple[MorningState, bytes | None]] = []
        for number, snapshot in await self._database.read("SELECT id, CAST(snapshot AS BLOB) FROM mornings"):
            try:
                loaded.append((_SNAPSHOT.validate_json(snapshot), None))
            except ValueError:
                log.error("morning post %d: it cannot be read, and is turned off", number)
                await self.settle(number)
        return loaded

    async def save_ledger(self, state_id: int, ledger: str) -> None:
        """Save nothing: a post is never edited, so its ledger stays empty."""

    async def settle(self, state_id: int) -> None:
        await self._database.write(("DELETE FROM mornings WHERE id = ?", (state_id,)))


def _write(state: MorningState) -> str:
    return _SNAPSHOT.dump_json(state).decode()
