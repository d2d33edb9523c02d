"""Every table in memory, and the rule of one game to a channel."""

import logging
from collections.abc import Iterator

from bot.game.moves import Refused
from bot.table.change import LOBBY_IDLE_SECONDS
from bot.table.state import Options, Player, TableRefusal, TableState
from bot.table.table import House, StoreFailed, Table

log = logging.getLogger(__name__)


class Hall:
    def __init__(self, house: House) -> None:
        self._house = house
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

    async def open(self, guild_id: int, channel_id: int, options: Options, players: list[Player]) -> Table:
        if channel_id in self._opening or self.in_channel(channel_id):
            raise Refused(TableRefusal.CHANNEL_BUSY)
        deadline = self._house.clock.now() + LOBBY_IDLE_SECONDS
        draft = TableState(0, guild_id, channel_id, options, tuple(players), deadline)
        self._opening.add(channel_id)
        try:
            state = await self._house.store.create(draft)
        except StoreFailed as failure:
            log.error("new game not saved: %s", failure)
            raise Refused(TableRefusal.NOT_SAVED) from failure
        finally:
            self._opening.discard(channel_id)
        log.info("game %d: lobby opened in channel %d", state.id, channel_id)
        return self.admit(state)

    def admit(self, state: TableState) -> Table:
        table = self._tables[state.id] = Table(state, self._house)
        if not state.over:
            self._by_channel[state.channel_id] = table
        table.schedule()
        return table

    def dismiss(self, table: Table) -> None:
        """Let go of a game that is over and has nothing more to show."""
        del self._tables[table.state.id]
        if self._by_channel.get(table.state.channel_id) is table:
            del self._by_channel[table.state.channel_id]

    def set_listening(self, listening: bool) -> None:
        self._house.listening_since = self._house.clock.now() if listening else None
        self._reschedule()

    def stop_timers(self) -> None:
        self._house.closing = True
        self._reschedule()

    def _reschedule(self) -> None:
        for table in self._tables.values():
            table.schedule()
