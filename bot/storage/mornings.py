"""Stores the servers' morning posts."""

from pydantic import TypeAdapter

from bot.daily.state import MorningState
from bot.storage.snapshots import SnapshotStore

_SNAPSHOT = TypeAdapter(MorningState)


class MorningStore(SnapshotStore[MorningState]):
    table = "mornings"
    ledger_column = "NULL"
    unreadable_message = "morning post %d: it cannot be read, and is turned off"

    async def save_ledger(self, state_id: int, ledger: str) -> None:
        """Save nothing: a post is never edited, so its ledger stays empty."""

    def _read(self, snapshot: bytes) -> MorningState:
        return _SNAPSHOT.validate_json(snapshot)

    def _write(self, state: MorningState) -> str:
        return _SNAPSHOT.dump_json(state).decode()
