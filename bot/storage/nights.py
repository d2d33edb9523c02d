"""Stores nights and their ledgers."""

from bot.night.state import NightState
from bot.storage.database import Statement
from bot.storage.departures import cancel_departure
from bot.storage.night_format import read_night, write_night
from bot.storage.snapshots import SnapshotStore


class NightStore(SnapshotStore[NightState]):
    table = "nights"
    ledger_column = "ledger"
    unreadable_message = "night %d: it cannot be read, and is dropped; its games go on"

    async def save_ledger(self, state_id: int, ledger: str) -> None:
        await self._database.write(("UPDATE nights SET ledger = ? WHERE id = ?", (ledger, state_id)))

    def _read(self, snapshot: bytes) -> NightState:
        return read_night(snapshot)

    def _write(self, state: NightState) -> str:
        return write_night(state)

    def _creation_statements(self, state: NightState) -> list[Statement]:
        return [cancel_departure(state.venue.guild_id)]
