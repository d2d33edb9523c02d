"""The wiring: tables, storage and delivery, joined up for the actions to use."""

import asyncio
import logging
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass
from random import Random

import discord

from bot.clock import Clock, Tasks
from bot.delivery.api import Api
from bot.delivery.ledger import Ledger, load_ledger
from bot.delivery.reconciler import Reconciler
from bot.delivery.services import DeliveryServices
from bot.presence import Presence
from bot.screens.layout import table_layout
from bot.screens.messages import Layout, Readers
from bot.settings import Settings
from bot.storage.database import Database
from bot.storage.defaults import DefaultsStore
from bot.storage.dm_channels import DmChannelStore
from bot.storage.erasure import Eraser
from bot.storage.games import GameStore
from bot.storage.results import ResultStore
from bot.table.deadlines import Report
from bot.table.registry import TableRegistry
from bot.table.store import StoreFailed
from bot.table.table import Table, TableServices
from bot.table.visibility import own_cards, table_view
from bot.throttle import Throttle

log = logging.getLogger(__name__)

DRAIN_SECONDS = 6  # of the 10 that a service manager allows


class App:
    def __init__(
        self,
        settings: Settings,
        database: Database,
        client: discord.Client,
        bot_id: int,
        clock: Clock,
        rng: Random,
    ) -> None:
        self.settings, self.clock, self.bot_id = settings, clock, bot_id
        self.database, self.tasks = database, Tasks()
        self.games = GameStore(database, clock.today)
        self.results = ResultStore(database)
        self.defaults = DefaultsStore(database)
        self.eraser = Eraser(database, settings.database, clock, self.tasks)
        self.throttle = Throttle(clock)
        self.presence = Presence(clock, self._presence_changed)
        api = Api(client, clock, self.presence.set_api)
        self.delivery = DeliveryServices(api, clock, self.tasks, DmChannelStore(database, bot_id))
        self.closing = False
        self.tables = TableRegistry(
            TableServices(
                self.games,
                clock,
                self.tasks,
                rng,
                settings.reveal_seconds,
                self._table_changed,
                lambda table: self.messages(table).redraw(),
                lambda venue: self.presence.since(venue.guild_id),
            )
        )
        self._reconcilers: dict[int, Reconciler] = {}

    def messages(self, table: Table, ledger: Ledger | None = None) -> Reconciler:
        reconciler = self._reconcilers.get(table.state.id)
        if reconciler is None:
            reconciler = Reconciler(
                _TableOnShow(self, table), ledger or Ledger(bot_id=self.bot_id), self.delivery
            )
            self._reconcilers[table.state.id] = reconciler
        return reconciler

    async def resume_games(self) -> None:
        unsettled = await self.games.load_unsettled()
        for state, text in unsettled:
            ledger = load_ledger(f"game {state.id}", text, state.revision, self.bot_id)
            self.messages(self.tables.admit(state), ledger).resume()
        log.info("games resumed: %d", len(unsettled))

    async def dismiss(self, table: Table) -> None:
        del self._reconcilers[table.state.id]
        self.tables.dismiss(table)
        with suppress(StoreFailed):  # the next start then finds it finished
            await self.games.settle(table.state.id)

    async def shut_down(self) -> None:
        if self.tasks.stopped:
            return
        self.closing = True
        self.tables.stop_timers()
        await self.tasks.finish(DRAIN_SECONDS)
        await self.tasks.cancel()
        await asyncio.gather(*(reconciler.sign_off() for reconciler in self._reconcilers.values()))

    def _presence_changed(self) -> None:
        self.tables.reschedule()
        for reconciler in self._reconcilers.values():
            reconciler.changed()

    def _table_changed(self, table: Table) -> None:
        self.tables.count_seats(table.state)
        if reconciler := self._reconcilers.get(table.state.id):
            reconciler.changed()


@dataclass(frozen=True, slots=True)
class _TableOnShow:
    """A table as the subject of a reconciler."""

    app: App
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
