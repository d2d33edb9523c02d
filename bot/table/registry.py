"""Every table in memory, and the rule of one game to a channel."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence

from bot.game.moves import Refused
from bot.table.change import Change, Edit
from bot.table.deadlines import LOBBY_IDLE_SECONDS, within_reach
from bot.table.players import Player
from bot.table.refusals import TableRefusal
from bot.table.setup import Setup
from bot.table.state import TableState
from bot.table.store import StoreFailed
from bot.table.table import Table, TableServices

log = logging.getLogger(__name__)

MOST_GAMES_A_PERSON = 5


class TableRegistry:
    def __init__(self, services: TableServices) -> None:
        self._services = services
        self._tables: dict[int, Table] = {}
        self._by_channel: dict[int, Table] = {}
        self._opening: set[int] = set()
        self._seated: dict[int, set[int]] = {}  # game id: user ids
        self._games_a_person: Counter[int] = Counter()

    def __iter__(self) -> Iterator[Table]:
        return iter(list(self._tables.values()))

    def get(self, game_id: int) -> Table | None:
        return self._tables.get(game_id)

    def in_channel(self, channel_id: int) -> Table | None:
        table = self._by_channel.get(channel_id)
        return table if table and not table.state.over else None

    def is_busy(self, channel_id: int) -> bool:
        return channel_id in self._opening or self.in_channel(channel_id) is not None

    def has_room_for(self, user_id: int) -> bool:
        """Each game costs requests that all servers share."""
        return self._games_a_person[user_id] < MOST_GAMES_A_PERSON

    def require_room_for(self, user_id: int) -> None:
        if not self.has_room_for(user_id):
            raise Refused(TableRefusal.TOO_MANY_GAMES)

    def count_seats(self, state: TableState) -> None:
        seated = set() if state.over else {person.user_id for person in state.people.values()}
        before = self._seated.pop(state.id, set())
        self._games_a_person.update(seated - before)
        for user_id in before - seated:
            self._games_a_person[user_id] -= 1
            if not self._games_a_person[user_id]:
                del self._games_a_person[user_id]
        if seated:
            self._seated[state.id] = seated

    async def open(self, setup: Setup, players: Sequence[Player], first: Edit | None = None) -> Table:
        """`first` is done before anything is saved or shown: `deal_cards`, for a game with no lobby."""
        channel_id = setup.venue.channel_id
        if self.is_busy(channel_id):
            raise Refused(TableRefusal.CHANNEL_BUSY)
        now = self._services.clock.now()
        lobby = TableState(
            0, setup, tuple(players), now + LOBBY_IDLE_SECONDS, opened_at=now, host_acted_at=now
        )
        draft = Change(lobby, now, self._services.rng)
        if first:
            first(draft)
        self._opening.add(channel_id)
        try:
            state = await self._services.store.create(draft.state)
        except StoreFailed as failure:
            log.error("new game not saved: %s", failure)
            raise Refused(TableRefusal.NOT_SAVED) from failure
        finally:
            self._opening.discard(channel_id)
        log.info("game %d: lobby opened in channel %d", state.id, channel_id)
        return self.admit(state)

    def admit(self, state: TableState) -> Table:
        table = self._tables[state.id] = Table(
            within_reach(state, self._services.clock.now()), self._services
        )
        if not state.over:
            self._by_channel[state.venue.channel_id] = table
        self.count_seats(state)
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
