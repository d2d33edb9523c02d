"""Each server's defaults for new games."""

from collections.abc import Callable
from typing import Any

from bot.game.pieces import Variant
from bot.storage.database import Database
from bot.table.options import Choices, Language

_COLUMNS: dict[str, Callable[[Any], Any]] = {
    "variant": Variant,
    "hourglass": int,
    "turn_timer": int,
    "language": Language,
    "thread": bool,
    "coordinates": bool,
}


class DefaultsStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def get(self, guild_id: int) -> Choices:
        rows = await self._database.read(
            f"SELECT {', '.join(_COLUMNS)} FROM guild_defaults WHERE guild_id = ?", guild_id
        )
        chosen = zip(_COLUMNS.items(), rows[0] if rows else (), strict=False)
        return Choices(**{name: kind(value) for (name, kind), value in chosen if value is not None})

    async def change(self, guild_id: int, chosen: Choices, *, reset: bool) -> None:
        """Save these choices. The other defaults stay as they were, unless they are reset."""
        values = (f"excluded.{name}" if reset else f"coalesce(excluded.{name}, {name})" for name in _COLUMNS)
        sql = (
            f"INSERT INTO guild_defaults (guild_id, {', '.join(_COLUMNS)}) VALUES (?{', ?' * len(_COLUMNS)})"
            f" ON CONFLICT DO UPDATE SET ({', '.join(_COLUMNS)}) = ({', '.join(values)})"
        )
        await self._database.write((sql, (guild_id, *(getattr(chosen, name) for name in _COLUMNS))))
