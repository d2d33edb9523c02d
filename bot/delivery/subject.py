"""What a reconciler keeps on show."""

from collections.abc import Hashable
from typing import Protocol

from bot.screens.messages import Layout, Readers
from bot.table.deadlines import Report


class Subject(Protocol):
    @property
    def name(self) -> str:
        """For the log."""

    @property
    def revision(self) -> int: ...

    @property
    def in_outage(self) -> bool:
        """Its server is unavailable, so what Discord refuses now says nothing about later."""

    def moment(self) -> Hashable:
        """Differs whenever the layout may."""

    def layout(self, readers: Readers) -> Layout: ...

    def take_report(self, report: Report) -> None: ...

    async def save_ledger(self, ledger: str) -> None: ...

    async def settle(self) -> None:
        """Its last message is final."""
