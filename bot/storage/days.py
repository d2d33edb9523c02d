"""Keeps the daily deal's calendar, and reads the clock by it."""

import logging
from contextlib import suppress
from datetime import date
from zoneinfo import ZoneInfo

from pydantic import TypeAdapter

from bot.clock import Clock
from bot.daily.calendar import Calendar
from bot.engine.store import StoreFailed
from bot.storage.database import Database

log = logging.getLogger(__name__)

_CALENDAR = TypeAdapter(Calendar)


class Days:
    def __init__(self, database: Database, clock: Clock, zone: ZoneInfo) -> None:
        self._database, self._clock = database, clock
        self.calendar = Calendar(zone)

    @property
    def today(self) -> date:
        return self.calendar.today(self._clock.time_of_day())

    @property
    def last_closed(self) -> date:
        return self.calendar.last_closed(self._clock.time_of_day())

    async def start(self) -> None:
        """Go on from the stored calendar, in the zone that is set now."""
        zone = self.calendar.zone
        stored = await self._stored()
        if stored and await self._database.read("SELECT 1 FROM daily_secret"):  # or no deal was ever shown
            changed = stored.zone.key != zone.key
            self.calendar = stored.moved_to(zone, self._clock.time_of_day()) if changed else stored
            if changed:
                log.info(
                    "the daily deal follows %s, no longer %s; today is %s", zone, stored.zone, self.today
                )
        if self.calendar != stored:
            with suppress(StoreFailed):  # the next start then makes the change again
                text = _CALENDAR.dump_json(self.calendar).decode()
                await self._database.write(("REPLACE INTO daily_calendar VALUES (1, ?)", (text,)))

    async def _stored(self) -> Calendar | None:
        rows = await self._database.read("SELECT CAST(calendar AS BLOB) FROM daily_calendar")
        try:
            return _CALENDAR.validate_json(rows[0][0]) if rows else Calendar(ZoneInfo("UTC"))
        except ValueError:
            log.error("the daily deal's calendar cannot be read, and starts afresh")
            return None
