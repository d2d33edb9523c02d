"""The wiring: tables, storage and delivery, joined up for the cogs to use."""

import asyncio
import logging
from random import Random

from bot.clock import Clock, Tasks
from bot.delivery.api import Api
from bot.delivery.courier import Courier
from bot.delivery.errand import Services
from bot.delivery.ledger import Ledger, load_ledger
from bot.delivery.pacer import Pacer
from bot.settings import Settings
from bot.storage.database import Database
from bot.storage.defaults import DefaultsStore
from bot.storage.erasure import Eraser
from bot.storage.games import GameStore
from bot.storage.results import ResultStore
from bot.table.hall import Hall
from bot.table.table import House, Table
from bot.throttle import Throttle

log = logging.getLogger(__name__)

DRAIN_SECONDS = 6  # of the 10 that a service manager allows


class App:
    def __init__(
        self, settings: Settings, database: Database, api: Api, bot_id: int, clock: Clock, rng: Random
    ) -> None:
        self.settings, self.api, self.clock = settings, api, clock
        self.tasks = Tasks()
        self.games = GameStore(database)
        self.results = ResultStore(database)
        self.defaults = DefaultsStore(database)
        self.eraser = Eraser(database)
        self.throttle = Throttle(clock)
        self.closing = False
        house = House(self.games, clock, self.tasks, rng, settings.reveal_seconds, self._table_changed)
        self.hall = Hall(house)
        self._services = Services(api, Pacer(clock), self.games, clock, self.tasks, bot_id)
        self._couriers: dict[int, Courier] = {}

    def courier(self, table: Table, ledger: Ledger | None = None) -> Courier:
        courier = self._couriers.get(table.state.id)
        if courier is None:
            courier = Courier(table, ledger or Ledger(), self._services, self._dismiss)
            self._couriers[table.state.id] = courier
        return courier

    async def resume_games(self) -> None:
        unsettled = await self.games.load_unsettled()
        for state, ledger in unsettled:
            self.courier(self.hall.admit(state), load_ledger(state.id, ledger, state.revision)).refresh()
        log.info("games resumed: %d", len(unsettled))

    def set_listening(self, listening: bool) -> None:
        self.hall.set_listening(listening)
        if listening:
            for courier in self._couriers.values():
                courier.changed()

    async def shut_down(self) -> None:
        if self.tasks.stopped:
            return
        self.closing = True
        self.hall.stop_timers()
        await self.tasks.finish(DRAIN_SECONDS)
        await self.tasks.cancel()
        await asyncio.gather(*(courier.sign_off() for courier in self._couriers.values()))

    def _table_changed(self, table: Table) -> None:
        if courier := self._couriers.get(table.state.id):
            courier.changed()

    def _dismiss(self, table: Table) -> None:
        del self._couriers[table.state.id]
        self.hall.dismiss(table)
