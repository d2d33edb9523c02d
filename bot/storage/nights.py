"""Stores nights and their ledgers."""

import logging
from dataclasses import replace

from bot.night.state import NightDraft, NightState
from bot.storage.database import Database
from bot.storage.departures import cancel_departure
from bot.storage.night_format import read_night, write_night

log = logging.getLogger(__name__)

_CREATE = "INSERT INTO nights (guild_id, snapshot) VALUES (?, '')"
_SAVE = "UPDATE nights SET snapshot = ? WHERE id = ?"


class NightStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def create(self, state: NightState) -> NightState:
        guild_id = state.venue.guild_id
        async with self._database.transaction() as connection:
            cursor = await connection.execute(_CREATE, (guild_id,))
            assert cursor.lastrowid
            state = replace(state, id=cursor.lastrowid)
            await connection.execute(_SAVE, (write_night(state), state.id))
            await connection.execute(*cancel_departure(guild_id))
        return state

    async def save(self, before: NightState, draft: NightDraft) -> None:
        await self._database.write((_SAVE, (write_night(draft.state), before.id)))

    async def load(self) -> list[tuple[NightState, bytes | None]]:
        """Load every night with its ledger, and drop any that cannot be read."""
        loaded = []
        for night_id, snapshot, ledger in await self._database.read(
            "SELECT id, CAST(snapshot AS BLOB), CAST(ledger AS BLOB) FROM nights"
        ):
            try:
                loaded.append((read_night(snapshot), ledger))
            except ValueError:
                log.error("night %d: it cannot be read, and is dropped; its games go on", night_id)
                await self.settle(night_id)
        return loaded

    async def save_ledger(self, night_id: int, ledger: str) -> None:
        await self._database.write(("UPDATE nights SET ledger = ? WHERE id = ?", (ledger, night_id)))

    async def settle(self, night_id: int) -> None:
        await self._database.write(("DELETE FROM nights WHERE id = ?", (night_id,)))
