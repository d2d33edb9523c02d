"""Each person's DM channel, kept between games."""

from contextlib import suppress

from bot.engine.store import StoreFailed
from bot.storage.database import Database


class DmChannelStore:
    """Remembers DM channels. That only saves requests, so a failure of the database is ignored."""

    def __init__(self, database: Database, bot_id: int) -> None:
        self._database, self._bot_id = database, bot_id

    async def get(self, user_id: int) -> int | None:
        with suppress(StoreFailed):
            sql = "SELECT channel_id FROM dm_channels WHERE user_id = ? AND bot_id = ?"
            for (channel_id,) in await self._database.read(sql, user_id, self._bot_id):
                return int(channel_id)
        return None

    async def remember(self, user_id: int, channel_id: int) -> None:
        with suppress(StoreFailed):
            sql = "INSERT OR REPLACE INTO dm_channels VALUES (?, ?, ?)"
            await self._database.write((sql, (user_id, self._bot_id, channel_id)))
