"""Each server's defaults for new games."""

from pydantic import TypeAdapter

from bot.storage.database import Database
from bot.table.options import Choices

_COLUMNS = ("variant", "hourglass", "turn_timer", "language", "thread", "coordinates")
_CHOICES = TypeAdapter(Choices)


class DefaultsStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def get(self, guild_id: int) -> Choices:
        sql = f"SELECT {', '.join(_COLUMNS)} FROM guild_defaults WHERE guild_id = ?"
        rows = await self._database.read(sql, guild_id)
        return _CHOICES.validate_python(dict(zip(_COLUMNS, rows[0], strict=True))) if rows else Choices()

    async def change(self, guild_id: int, chosen: Choices, *, reset: bool) -> None:
        """Save these choices. The other defaults stay as they were, unless they are reset."""
        values = (f"excluded.{name}" if reset else f"coalesce(excluded.{name}, {name})" for name in _COLUMNS)
        sql = (
            f"INSERT INTO guild_defaults (guild_id, {', '.join(_COLUMNS)}) VALUES (?{', ?' * len(_COLUMNS)})"
            f" ON CONFLICT DO UPDATE SET ({', '.join(_COLUMNS)}) = ({', '.join(values)})"
        )
        await self._database.write((sql, (guild_id, *(getattr(chosen, name) for name in _COLUMNS))))
