"""What a reconciler keeps on show."""

from collections.abc import Hashable
from typing import Protocol

from bot.screens.messages import Layout, MessageKey
from bot.table.deadlines import Report
from bot.table.setup import Language


class Subject(Protocol):
    @property
    def name(self) -> str:
        """For the log."""

    @property
    def revision(self) -> int: ...

    def moment(self) -> Hashable:
        """Differs whenever the layout may."""

    def layout(self, opened: dict[MessageKey, Language]) -> Layout: ...

    def take_report(self, report: Report) -> None: ...

    async def save_ledger(self, ledger: str) -> None: ...

    async def settle(self) -> None:
        """Its last message is final."""
