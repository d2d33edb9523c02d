"""Every night in memory, and the rule of one night to a channel."""

import logging
from collections.abc import Iterator

from bot.game.moves import Refused
from bot.night.deadlines import within_reach
from bot.night.night import Night
from bot.night.refusals import NightRefusal
from bot.night.services import NightServices
from bot.night.state import NightState
from bot.table.refusals import TableRefusal
from bot.table.registry import MOST_GAMES_A_PERSON
from bot.table.table import Table

log = logging.getLogger(__name__)


class NightRegistry:
    def __init__(self, services: NightServices) -> None:
        self._services = services
        self._nights: dict[int, Night] = {}
        self._opening: set[int] = set()

    def __iter__(self) -> Iterator[Night]:
        return iter(list(self._nights.values()))

    def get(self, night_id: int) -> Night | None:
        return self._nights.get(night_id)

    def of(self, table: Table) -> Night | None:
        place = table.state.setup.night
        return self.get(place.night) if place else None

    def in_channel(self, channel_id: int) -> Night | None:
        running = (night for night in self if not night.state.over)
        return next((night for night in running if night.state.venue.channel_id == channel_id), None)

    def require_room_for(self, user_id: int) -> None:
        """Each night is a game to come."""
        self._services.tables.require_room_for(user_id)
        if (
            sum(night.state.includes(user_id) for night in self if not night.state.over)
            >= MOST_GAMES_A_PERSON
        ):
            raise Refused(TableRefusal.TOO_MANY_GAMES)

    async def open(self, state: NightState) -> Night:
        channel_id = state.venue.channel_id
        if channel_id in self._opening or self.in_channel(channel_id):
            raise Refused(NightRefusal.CHANNEL_BUSY)
        self._opening.add(channel_id)
        try:
            state = await self._services.store.create(state)
        finally:
            self._opening.discard(channel_id)
        log.info("night %d: lobby opened in channel %d", state.id, channel_id)
        return self.admit(state)

    def admit(self, state: NightState) -> Night:
        """Its tables must have been admitted first."""
        night = self._nights[state.id] = Night(
            within_reach(state, self._services.clock.now()), self._services
        )
        night.schedule()
        return night

    def dismiss(self, night: Night) -> None:
        del self._nights[night.state.id]

    def stop_timers(self) -> None:
        self._services.closing = True
        self.reschedule()

    def reschedule(self) -> None:
        for night in self:
            night.schedule()
