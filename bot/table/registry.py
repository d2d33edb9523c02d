"""Every table in memory, and the rule of one game to a channel."""

import logging
from collections.abc import Iterator, Sequence

from bot.game.moves import Refused
from bot.table.deadlines import LOBBY_IDLE_SECONDS
from bot.table.players import Player
from bot.table.refusals import TableRefusal
from bot.table.setup import Setup
from bot.table.state import TableState
from bot.table.store import StoreFailed
from bot.table.table import Table, TableServices

log = logging.getLogger(__name__)


class TableRegistry:
    def __init__(self, services: TableServices) -> None:
        self._services = services
        self._tables: dict[int, Table] = {}
        self._by_channel: dict[int, Table] = {}
        self._opening: set[int] = set()

    def __iter__(self) -> Iterator[Table]:
        return iter(list(self._tables.values()))

    def get(self, game_id: int) -> Table | None:
        return self._tables.get(game_id)

    def in_channel(self, channel_id: int) -> Table | None:
        table = self._by_channel.get(channel_id)
        return table if table and not table.state.over else None

    async def open(self, setup: Setup, players: Sequence[Player]) -> Table:
        channel_id = setup.venue.channel_id
        if channel_id in self._opening or self.in_channel(channel_id):
            raise Refused(TableRefusal.CHANNEL_BUSY)
        draft = TableState(0, setup, tuple(players), self._services.clock.now() + LOBBY_IDLE_SECONDS)
        self._opening.add(channel_id)
        try:
            state = await self._services.store.create(draft)
        except StoreFailed as failure:
            log.error("new game not saved: %s", failure)
            raise Refused(TableRefusal.NOT_SAVED) from failure
        finally:
            self._opening.discard(channel_id)
        log.info("game %d: lobby opened in channel %d", state.id, channel_id)
        return self.admit(state)

    def admit(self, state: TableState) -> Table:
        table = self._tables[state.id] = Table(state, self._services)
        if not state.over:
            self._by_channel[state.venue.channel_id] = table
        table.schedule()
        return table

    def dismiss(self, table: Table) -> None:
        """Let go of a game that is over and has nothing more to show."""
        del self._tables[table.state.id]
        if self._by_channel.get(table.state.venue.channel_id) is table:
            del self._by_channel[table.state.venue.channel_id]

    def stop_timers(self) -> None:
        self._services.closing = True
        self.reschedule()

    def reschedule(self) -> None:
        for table in self._tables.values():
            table.schedule()
