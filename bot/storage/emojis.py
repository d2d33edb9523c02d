"""The bot's own emojis, kept between starts."""

from contextlib import suppress

from bot.engine.store import StoreFailed
from bot.screens.signs import Emoji, Emojis
from bot.storage.database import Database


class EmojiStore:
    """Remembers the emojis in use. Discord can list them again, so a failure of the database is ignored."""

    def __init__(self, database: Database, bot_id: int) -> None:
        self._database, self._bot_id = database, bot_id

    async def get(self) -> Emojis:
        with suppress(StoreFailed):
            sql = "SELECT sign, name, emoji_id FROM emojis WHERE bot_id = ?"
            return {sign: Emoji(*rest) for sign, *rest in await self._database.read(sql, self._bot_id)}
        return {}

    async def remember(self, emojis: Emojis) -> None:
        sql = "INSERT OR REPLACE INTO emojis VALUES (?, ?, ?, ?)"
        with suppress(StoreFailed):
            await self._database.write(*((sql, (self._bot_id, sign, *each)) for sign, each in emojis.items()))
