"""What the engine needs of the database."""

from typing import Any, Protocol, TypeVar

from bot.engine.state import Draft, S

_D = TypeVar("_D", bound=Draft[Any], contravariant=True)


class StoreFailed(Exception):
    """The database could not be read, or saved none of a write."""


class Store(Protocol[S, _D]):
    """Saves states of one type, each with the ledger of its messages. Every method raises `StoreFailed`."""

    async def create(self, state: S) -> S:
        """Save a new state, and return it with its id."""

    async def load(self) -> list[tuple[S, bytes | None]]:
        """Load every state that is not settled, with its ledger."""

    async def save(self, before: S, draft: _D) -> None: ...

    async def save_ledger(self, state_id: int, ledger: str) -> None: ...

    async def settle(self, state_id: int) -> None:
        """Note that it is over and its messages are final, so that no later start loads it."""
