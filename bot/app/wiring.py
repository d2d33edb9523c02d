"""Builds the running bot out of its parts, for the actions to use."""

import asyncio
import logging
from random import Random

import discord

from bot.app.display import Display
from bot.clock import Clock, Tasks
from bot.delivery.api import Api
from bot.delivery.services import DeliveryServices
from bot.engine.presence import Presence
from bot.engine.running import AnyRunning, Services
from bot.locks import NamedLocks
from bot.night.night import Night, Nights
from bot.night.refusals import NightRefusal
from bot.night.state import NightState
from bot.settings import Settings
from bot.storage.daily import DailyStore
from bot.storage.database import Database
from bot.storage.defaults import DefaultsStore
from bot.storage.dm_channels import DmChannelStore
from bot.storage.erasure import Eraser
from bot.storage.games import GameStore
from bot.storage.nights import NightStore
from bot.storage.results import ResultStore
from bot.table.refusals import TableRefusal
from bot.table.state import TableState
from bot.table.table import Table, Tables
from bot.throttle import Throttle

log = logging.getLogger(__name__)

DRAIN_SECONDS = 6  # of the 10 that a service manager allows


class App:
    """The running bot: its stores, its tables and nights, and their messages."""

    def __init__(
        self,
        settings: Settings,
        database: Database,
        client: discord.Client,
        bot_id: int,
        clock: Clock,
        rng: Random,
    ) -> None:
        self.settings, self.clock, self.rng, self.tasks = settings, clock, rng, Tasks()
        self.games, self._night_store = GameStore(database, clock.today), NightStore(database)
        self.results = ResultStore(database)
        self.daily = DailyStore(database)
        self.defaults = DefaultsStore(database)
        self.eraser = Eraser(database, settings.database, clock, self.tasks)
        self.throttle, self.locks = Throttle(clock), NamedLocks()
        self.presence = Presence(clock, self._notify_all)
        api, dm_channels = Api(client, clock, self.presence.set_api), DmChannelStore(database, bot_id)
        self.delivery = DeliveryServices(api, clock, self.tasks, self.presence, dm_channels)
        self.display = Display(self.delivery, bot_id)
        self.services = Services(clock, self.tasks, rng, self.presence, self.display.of)
        self.tables = Tables(self.games, self.tasks, self._run_table, TableRefusal.CHANNEL_BUSY)
        self.nights = Nights(self._night_store, self.tasks, self._run_night, NightRefusal.CHANNEL_BUSY)

    @property
    def running(self) -> list[AnyRunning]:
        return [*self.tables, *self.nights]

    async def resume(self) -> None:
        """Load every game and night that is not settled, and bring their messages up to date."""
        games, nights = await self.games.load(), await self._night_store.load()
        # Nothing below waits, so each night follows its games before any is let go or meets a deadline.
        for game, ledger in games:
            self.tables.admit(game, ledger)
        for night, ledger in nights:
            # This may be a backup, from before the standings last changed.
            self.display.of(self.nights.admit(night, ledger)).retry(rewrite=True)
        for running in self.running:
            self.display.of(running).refresh(at_once=True)
        log.info("games resumed: %d", len(games))

    async def shut_down(self) -> None:
        if self.tasks.stopped:
            return
        self.services.closing = True
        for running in self.running:
            running.set_alarm()
        await self.tasks.finish(DRAIN_SECONDS)
        await self.tasks.cancel()
        await asyncio.gather(*(messages.save() for messages in self.display.reconcilers.values()))

    def _run_table(self, state: TableState, ledger: bytes | None) -> Table:
        table = Table(state, self.services, self.games, self.settings.reveal_seconds)
        self.display.add(table, ledger)
        return table

    def _run_night(self, state: NightState, ledger: bytes | None) -> Night:
        night = Night(state, self.services, self._night_store, self.tables, self.display.open_thread)
        self.display.add(night, ledger)
        return night

    def _notify_all(self) -> None:
        for running in self.running:
            running.notify()
