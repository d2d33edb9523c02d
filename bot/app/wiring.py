"""Builds the running bot out of its parts, for the actions to use."""

import asyncio
import logging
from math import inf
from random import Random
from typing import Any

import discord

from bot.app.courier import Courier
from bot.app.display import Display
from bot.clock import Alarm, Clock, Tasks
from bot.daily.morning import Morning, Mornings
from bot.daily.state import MorningState
from bot.delivery.api import Api
from bot.delivery.services import DeliveryServices
from bot.delivery.uploader import Uploader
from bot.engine.presence import Presence
from bot.engine.registry import Registry
from bot.engine.running import AnyRunning, Services
from bot.locks import NamedLocks
from bot.night.night import Night, Nights
from bot.night.refusals import NightRefusal
from bot.night.state import NightState
from bot.settings import Settings
from bot.storage.backups import Backups
from bot.storage.daily import DailyStore
from bot.storage.database import Database
from bot.storage.days import Days
from bot.storage.defaults import DefaultsStore
from bot.storage.dm_channels import DmChannelStore
from bot.storage.emojis import EmojiStore
from bot.storage.erasure import Eraser
from bot.storage.games import GameStore
from bot.storage.lists import ListStore
from bot.storage.mornings import MorningStore
from bot.storage.nights import NightStore
from bot.storage.results import ResultStore
from bot.table.refusals import TableRefusal
from bot.table.state import TableState
from bot.table.table import Table, Tables
from bot.throttle import Throttle

log = logging.getLogger(__name__)

DRAIN_SECONDS = 6  # of the 10 that a service manager allows
TIDY_EVERY_SECONDS = 6 * 3600


class App:
    """The running bot: its stores, its tables, nights and morning posts, and their messages."""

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
        self.days = Days(database, clock, settings.time_zone)
        self.games, nights = GameStore(database, clock.utc_date, self.days), NightStore(database)
        self.results = ResultStore(database)
        self.daily, self.lists = DailyStore(database, self.days), ListStore(database, self.days)
        self.defaults = DefaultsStore(database)
        self.eraser = Eraser(database, settings.database, clock, self.tasks, self.days, self.lists)
        self.backups = Backups(database, settings.database, settings.backups, clock, self.tasks, self.eraser)
        self.throttle, self.locks = Throttle(clock), NamedLocks()
        self.presence = Presence(clock, self._notify)
        api, dm_channels = Api(client, clock, self.presence.set_api), DmChannelStore(database, bot_id)
        self.delivery = DeliveryServices(api, clock, self.tasks, self.presence, dm_channels)
        self._uploader = Uploader(api, self.delivery.pacer, clock, self.tasks, EmojiStore(database, bot_id))
        self.display = Display(self.delivery, bot_id)
        services = self.services = Services(clock, self.tasks, rng, self.presence, self.display)
        courier = Courier(self.delivery, self.days, self.lists, self.defaults)

        def run_table(state: TableState) -> Table:
            return Table(state, services, self.games, settings.reveal_seconds)

        def run_night(state: NightState) -> Night:
            return Night(state, services, self.nights, self.tables, self.display.open_thread)

        def run_morning(state: MorningState) -> Morning:
            return Morning(state, services, self.mornings, self.tables, courier)

        self.tables = Tables(self.games, services, run_table, TableRefusal.CHANNEL_BUSY)
        self.nights: Nights = Nights(nights, services, run_night, NightRefusal.CHANNEL_BUSY)
        self.mornings: Mornings = Mornings(MorningStore(database), services, run_morning)
        # Everything that runs on the engine, in the order in which a start loads it.
        self.registries: list[Registry[Any, Any]] = [self.tables, self.nights, self.mornings]
        self._client, self._tidy_alarm = client, Alarm(clock, self.keep_tidy)

    @property
    def running(self) -> list[AnyRunning]:
        return [running for registry in self.registries for running in registry]

    async def resume(self) -> None:
        """Load everything that is not settled, bring its messages up to date, and start the chores."""
        await self.days.start()
        if self.settings.art:
            await self._uploader.start()
        stored = [await registry.store.load() for registry in self.registries]
        # No await below: each night must claim its games before one is dropped or meets a deadline.
        for registry, states in zip(self.registries, stored, strict=True):
            for state, ledger in states:
                registry.admit(state, ledger)
        for night in self.nights:  # this may be a backup, from before the standings last changed
            self.display.of(night).retry(rewrite=True)
        for running in self.running:
            self.display.of(running).refresh(at_once=True)
        log.info("games resumed: %d", len(stored[0]))
        self.backups.look()

    def keep_tidy(self) -> None:
        """Delete expired data, now and every six hours. The list of the bot's servers must be known."""
        if not self.services.shutting_down:
            self._tidy_alarm.set(self.clock.now() + TIDY_EVERY_SECONDS)
            self.tasks.spawn(self.eraser.tidy({guild.id for guild in self._client.guilds}))

    async def shut_down(self) -> None:
        if self.tasks.stopped:
            return
        self.services.shutting_down = True
        self._tidy_alarm.set(inf)
        self.backups.stop()
        self._uploader.stop()
        for running in self.running:
            running.set_alarm()
        await self.tasks.finish(DRAIN_SECONDS)
        await self.tasks.cancel()
        await asyncio.gather(*(messages.save() for messages in self.display.reconcilers.values()))

    def _notify(self, guild_id: int | None) -> None:
        for running in self.running:
            if guild_id in (None, running.state.venue.guild_id):
                running.notify()
