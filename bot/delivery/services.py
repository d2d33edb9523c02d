"""What the delivery of all games and nights shares."""

import asyncio
from typing import Protocol

from bot.clock import Clock, Tasks
from bot.delivery.api import Api
from bot.delivery.pacer import Pacer
from bot.engine.presence import Presence
from bot.locks import NamedLocks

TOKEN_CALLS_AT_ONCE = 200  # each takes a connection, and after a crash every table wants some


class DmChannels(Protocol):
    """Remembers the id of each person's DM channel."""

    async def get(self, user_id: int) -> int | None: ...

    async def remember(self, user_id: int, channel_id: int) -> None: ...


class DeliveryServices:
    def __init__(self, api: Api, clock: Clock, tasks: Tasks, presence: Presence, dms: DmChannels) -> None:
        self.api, self.clock, self.tasks, self.presence, self.dm_channels = api, clock, tasks, presence, dms
        self.pacer, self.locks = Pacer(clock), NamedLocks()
        self.token_calls = asyncio.Semaphore(TOKEN_CALLS_AT_ONCE)
