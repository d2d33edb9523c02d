"""What tables need of the database."""

from collections.abc import Sequence
from typing import Protocol

from bot.game.moves import Move
from bot.table.state import TableState


class StoreFailed(Exception):
    """The database took none of the write."""


class Store(Protocol):
    async def create(self, state: TableState) -> TableState: ...

    async def save(self, before: TableState, after: TableState, played: Sequence[Move]) -> None: ...
