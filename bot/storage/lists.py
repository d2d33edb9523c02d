"""Reads a server's lists of the daily deal: a day, a month, and the champions."""

from contextlib import suppress
from datetime import date
from itertools import chain

from bot.daily.calendar import month_before, month_of, open_month
from bot.daily.news import News
from bot.daily.ranking import Champions, DayPoints, DayRank, MonthRank, rank_day, rank_month
from bot.engine.store import StoreFailed
from bot.locks import NamedLocks
from bot.storage import closing_days
from bot.storage.closing_days import FIXED_POINTS, LISTED_TRIES, ServerRecord, points_by_day
from bot.storage.database import Database
from bot.storage.days import Days
from bot.table.solo_score import SoloScore

_SCORES = "SELECT user_id, right_fields, multis, turns FROM daily_tries"
_OPEN_DAY = f"{_SCORES} WHERE guild_id = ? AND day = ? AND turns IS NOT NULL ORDER BY game_id"
_CLOSED_DAY = f"""{_SCORES} WHERE day = ?2
    AND user_id IN (SELECT user_id FROM daily_points WHERE guild_id = ?1 AND day = ?2) ORDER BY game_id"""
_ALL_SERVERS = "SELECT guild_id FROM daily_tries WHERE guild_id > 0 UNION SELECT guild_id FROM daily_servers"
_OWN_SERVERS = """SELECT guild_id FROM daily_tries WHERE user_id = ?1 AND guild_id > 0
    UNION SELECT guild_id FROM daily_points WHERE user_id = ?1"""


class ListStore:
    def __init__(self, database: Database, days: Days) -> None:
        self._database, self._read, self._days = database, database.read, days
        self._locks = NamedLocks()  # by guild id: a closing between two reads would hide a day from both

    async def today(self, guild_id: int, today: date) -> list[DayRank]:
        """Rank those who have finished today's deal from this server."""
        return await self._ranks(_OPEN_DAY, guild_id, today)

    async def month(self, guild_id: int, until: date) -> list[MonthRank]:
        """Rank a month up to this day. The days that are still open count as they stand."""
        span = guild_id, str(month_of(until)), str(until)
        async with self._locks.named(guild_id):
            with suppress(StoreFailed):  # on a full disk, days that are due to close count as open ones
                await self._close(guild_id)
            fixed = [DayPoints(*row) for row in await self._read(FIXED_POINTS, *span)]
            still_open = points_by_day(await self._read(LISTED_TRIES, *span))
        return rank_month(chain(fixed, *still_open.values()))

    async def champions(self, guild_id: int, month: date) -> Champions | None:
        """Find a month's champions. It has none until its last day has closed."""
        with suppress(StoreFailed):  # on a full disk, they are named later
            await self.close(guild_id)
        return await self._stored_champions(guild_id, month)

    async def months_won(self, user_id: int, guild_id: int) -> list[date]:
        """List the months that a person has won on a server, or with the guild id 0 on any. Newest first."""
        with suppress(StoreFailed):  # on a full disk, the newest comes later
            await (self.close(guild_id) if guild_id else self.close_for(user_id))
        sql = (
            "SELECT DISTINCT month FROM champions WHERE user_id = ?1 AND ?2 IN (guild_id, 0) ORDER BY 1 DESC"
        )
        return [date.fromisoformat(month) for (month,) in await self._read(sql, user_id, guild_id)]

    async def news(self, guild_id: int, day: date) -> News:
        """Gather what the morning post tells of a day that has closed."""
        await self.close(guild_id)
        month = await self.month(guild_id, day)
        record, ranks = await self._server(guild_id), await self._ranks(_CLOSED_DAY, guild_id, day)
        champions = await self._stored_champions(guild_id, month_before(open_month(day)))
        return News(day, ranks, record.streak if ranks else 0, record.last_played, month, champions)

    async def last_played(self, guild_id: int) -> date:
        """Give the latest day, open or closed, with a finisher on this server."""
        async with self._locks.named(guild_id):
            still_open = points_by_day(await self._read(LISTED_TRIES, guild_id, "", str(date.max)))
            return max([(await self._server(guild_id)).last_played, *still_open])

    async def close(self, guild_id: int) -> None:
        """Close those of a server's days and months that are due."""
        async with self._locks.named(guild_id):
            await self._close(guild_id)

    async def close_for(self, user_id: int) -> None:
        """Close the lists of every server on which this person has lately played."""
        for (guild_id,) in await self._read(_OWN_SERVERS, user_id):
            await self.close(guild_id)

    async def close_all(self) -> None:
        for (guild_id,) in await self._read(_ALL_SERVERS):
            await self.close(guild_id)

    async def _close(self, guild_id: int) -> None:
        last = self._days.last_closed
        if await self._read(closing_days.IS_DUE, guild_id, str(last), str(open_month(last))):
            await self._database.run(closing_days.close_days, guild_id, self._days.calendar, last)

    async def _stored_champions(self, guild_id: int, month: date) -> Champions | None:
        sql = "SELECT user_id FROM champions WHERE guild_id = ? AND month = ?"
        rows = await self._read(sql, guild_id, str(month))
        return Champions(month, tuple(user_id for (user_id,) in rows)) if rows else None

    async def _server(self, guild_id: int) -> ServerRecord:
        return ServerRecord.of(await self._read(closing_days.SERVER, guild_id))

    async def _ranks(self, sql: str, guild_id: int, day: date) -> list[DayRank]:
        rows = await self._read(sql, guild_id, str(day))
        return rank_day({user_id: SoloScore(*score) for user_id, *score in rows})
