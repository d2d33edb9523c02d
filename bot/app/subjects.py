"""Tables and nights, as delivery sees them."""

import logging
from collections.abc import Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from bot.delivery.failures import Cause, Failure
from bot.delivery.reconciler import Reconciler
from bot.delivery.threads import open_thread
from bot.night.night import Night
from bot.night.services import NoThread
from bot.night.state import NightState, Obstacle
from bot.screens.layout import table_layout
from bot.screens.messages import LOBBY, Layout, Readers
from bot.screens.night import night_layout, thread_name
from bot.screens.words import channel_url
from bot.table.deadlines import Report
from bot.table.table import Table
from bot.table.visibility import own_cards, table_view

if TYPE_CHECKING:
    from bot.app.wiring import App

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class TableOnShow:
    """A table as the subject of a reconciler."""

    app: "App"
    table: Table

    @property
    def name(self) -> str:
        return f"game {self.table.state.id}"

    @property
    def revision(self) -> int:
        return self.table.state.revision

    @property
    def in_outage(self) -> bool:
        return self.app.presence.guild_is_down(self.table.state.venue.guild_id)

    def moment(self) -> Hashable:
        return self.table.state.revision, self.table.state.cards_visible(self.app.clock.now())

    def layout(self, readers: Readers) -> Layout:
        state = self.table.state
        return table_layout(
            table_view(state, self.app.clock.skew()),
            own_cards(state, self.app.clock.now()),
            self.app.bot_id,
            readers,
        )

    def take_report(self, report: Report) -> None:
        self.table.take_report(report)

    async def save_ledger(self, ledger: str) -> None:
        await self.app.games.save_ledger(self.table.state.id, ledger)

    async def settle(self) -> None:
        await self.app.dismiss(self.table)


@dataclass(frozen=True, slots=True)
class NightOnShow:
    """A night as the subject of a reconciler."""

    app: "App"
    night: Night

    @property
    def name(self) -> str:
        return f"night {self.night.state.id}"

    @property
    def revision(self) -> int:
        return self.night.state.revision

    @property
    def in_outage(self) -> bool:
        return self.app.presence.guild_is_down(self.night.state.venue.guild_id)

    def moment(self) -> Hashable:
        return self.night.state.revision

    def layout(self, readers: Readers) -> Layout:
        return night_layout(self.night.state, self.app.clock.skew())

    def take_report(self, report: Report) -> None:
        if report.gone:  # with anything less it goes on, since each card links to its table
            self.night.lose_channel()

    async def save_ledger(self, ledger: str) -> None:
        await self.app.night_store.save_ledger(self.night.state.id, ledger)

    async def settle(self) -> None:
        await self.app.dismiss_night(self.night)


@dataclass(frozen=True, slots=True)
class NightDisplay:
    """Discord, as far as nights need it."""

    app: "App"

    def show_night(self, state: NightState) -> None:
        if messages := self._messages(state):
            messages.try_again()  # no event says that a permission is back

    def show_table(self, table: Table) -> None:
        self.app.messages(table).refresh()

    def standings_url(self, state: NightState) -> str:
        messages = self._messages(state)
        standings = messages.ledger.messages.get(LOBBY) if messages else None
        return channel_url(state.venue) + (
            f"/{standings.message_id}" if standings and standings.message_id else ""
        )

    async def open_thread(self, state: NightState, table: int, *, maybe_made: bool) -> int:
        try:
            thread = await open_thread(
                self.app.delivery, state.venue, thread_name(state, table), maybe_made=maybe_made
            )
        except Failure as failure:
            log.warning("night %d: no thread for table %d: %s", state.id, table, failure)
            if failure.cause is Cause.OUTAGE or self.app.presence.guild_is_down(state.venue.guild_id):
                raise NoThread(None) from None
            if failure.cause is Cause.CHANNEL_GONE and (messages := self._messages(state)):
                messages.lose_channel()
            too_many = failure.cause is Cause.TOO_MANY_THREADS
            raise NoThread(Obstacle.TOO_MANY_THREADS if too_many else Obstacle.FORBIDDEN) from None
        return thread.channel_id

    def _messages(self, state: NightState) -> Reconciler | None:
        night = self.app.nights.get(state.id)
        return self.app.night_messages(night) if night else None
