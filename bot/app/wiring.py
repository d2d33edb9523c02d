"""The wiring: tables, nights, storage and delivery, joined up for the actions to use."""

import asyncio
import logging
from contextlib import suppress
from random import Random

import discord

from bot.app.subjects import NightDisplay, NightOnShow, TableOnShow
from bot.clock import Clock, Tasks
from bot.delivery.api import Api
from bot.delivery.ledger import Ledger, load_ledger
from bot.delivery.reconciler import Reconciler
from bot.delivery.services import DeliveryServices
from bot.game.moves import Refused
from bot.night.night import Night
from bot.night.registry import NightRegistry
from bot.night.services import NightServices
from bot.presence import Presence
from bot.screens.messages import LOBBY
from bot.settings import Settings
from bot.storage.daily import DailyStore
from bot.storage.database import Database
from bot.storage.defaults import DefaultsStore
from bot.storage.dm_channels import DmChannelStore
from bot.storage.erasure import Eraser
from bot.storage.games import GameStore
from bot.storage.nights import NightStore
from bot.storage.results import ResultStore
from bot.table.registry import TableRegistry
from bot.table.store import StoreFailed
from bot.table.table import RETRY_SECONDS, Table, TableServices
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
        self.daily = DailyStore(database)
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
        self.night_store = NightStore(database)
        self.nights = NightRegistry(
            NightServices(
                self.night_store,
                NightDisplay(self),
                self.tables,
                clock,
                self.tasks,
                rng,
                self.presence.since,
            )
        )
        self._reconcilers: dict[int | Night, Reconciler] = {}  # a table's by its id

    def messages(self, table: Table, ledger: Ledger | None = None) -> Reconciler:
        reconciler = self._reconcilers.get(table.state.id)
        if reconciler is None:
            reconciler = Reconciler(
                TableOnShow(self, table), ledger or Ledger(bot_id=self.bot_id), self.delivery
            )
            self._reconcilers[table.state.id] = reconciler
        return reconciler

    def night_messages(self, night: Night, ledger: Ledger | None = None) -> Reconciler:
        if night not in self._reconcilers:
            self._reconcilers[night] = Reconciler(
                NightOnShow(self, night), ledger or Ledger(bot_id=self.bot_id), self.delivery
            )
        return self._reconcilers[night]

    async def resume_games(self) -> None:
        # Both are read first, so that no table can be dismissed before its night is there to note it.
        unsettled, nights = await self.games.load_unsettled(), await self.night_store.load()
        for state, text in unsettled:
            ledger = load_ledger(f"game {state.id}", text, state.revision, self.bot_id)
            self.messages(self.tables.admit(state), ledger).resume()
        for night, text in nights:
            ledger = load_ledger(f"night {night.id}", text, night.revision, self.bot_id)
            ledger.doubt({LOBBY.kind})  # this may be a backup, from before the message last changed
            self.night_messages(self.nights.admit(night), ledger).refresh()
        log.info("games resumed: %d", len(unsettled))

    async def dismiss(self, table: Table) -> None:
        if night := self.nights.of(table):
            try:
                await night.note_tables()  # until then, each start must load the game again
            except Refused:
                self.clock.call_at(self.clock.now() + RETRY_SECONDS, lambda: self._dismiss_later(table))
                return
        del self._reconcilers[table.state.id]
        self.tables.dismiss(table)
        with suppress(StoreFailed):  # the next start then finds it finished
            await self.games.settle(table.state.id)

    def _dismiss_later(self, table: Table) -> None:
        if not self.closing:
            self.tasks.spawn(self.dismiss(table))

    async def dismiss_night(self, night: Night) -> None:
        del self._reconcilers[night]
        self.nights.dismiss(night)
        with suppress(StoreFailed):  # the next start then finds it over
            await self.night_store.delete(night.state.id)

    async def shut_down(self) -> None:
        if self.tasks.stopped:
            return
        self.closing = True
        self.tables.stop_timers()
        self.nights.stop_timers()
        await self.tasks.finish(DRAIN_SECONDS)
        await self.tasks.cancel()
        await asyncio.gather(*(reconciler.sign_off() for reconciler in self._reconcilers.values()))

    def _presence_changed(self) -> None:
        self.tables.reschedule()
        self.nights.reschedule()
        for reconciler in self._reconcilers.values():
            reconciler.changed()

    def _table_changed(self, table: Table) -> None:
        self.tables.count_seats(table.state)
        if night := self.nights.of(table):
            night.schedule()
        if reconciler := self._reconcilers.get(table.state.id):
            reconciler.changed()
