"""Tracks which servers' clicks can reach the bot and be answered, and since when."""

from collections.abc import Callable

from bot.clock import Clock


class Presence:
    def __init__(self, clock: Clock, on_change: Callable[[int | None], None]) -> None:
        """`on_change` is given the id of the server that has come or gone, or None if it may be any."""
        self.shard_count = 1
        self._clock, self._on_change = clock, on_change
        self._shards: dict[int, float | None] = {}
        self._guilds: dict[int, float | None] = {}  # only those that have had an outage
        self._api: float | None = 0

    def since(self, guild_id: int) -> float | None:
        """Give the time since which this server's clicks get through, or None while they do not."""
        # A DM's guild id is 0, which gives shard 0, as on Discord.
        shard, guild = self._shards.get((guild_id >> 22) % self.shard_count), self._guilds.get(guild_id, 0)
        return None if shard is None or guild is None or self._api is None else max(shard, guild, self._api)

    def guild_is_down(self, guild_id: int) -> bool:
        return self._guilds.get(guild_id, 0) is None

    def set_shard(self, shard_id: int, *, up: bool) -> None:
        self._shards[shard_id] = self._clock.now() if up else None
        self._on_change(None)

    def set_guild(self, guild_id: int, *, up: bool) -> None:
        if up == self.guild_is_down(guild_id):
            self._guilds[guild_id] = self._clock.now() if up else None
            self._on_change(guild_id)

    def set_api(self, up: bool) -> None:
        self._api = self._clock.now() if up else None
        self._on_change(None)
