"""What the delivery of all games shares."""

import asyncio
from collections.abc import Hashable
from typing import Protocol
from weakref import WeakValueDictionary

from bot.clock import Clock, Tasks
from bot.delivery.api import Api
from bot.delivery.pacer import Pacer

TOKEN_CALLS_AT_ONCE = 200  # each takes a connection, and after a crash every table wants some


class DmChannels(Protocol):
    async def get(self, user_id: int) -> int | None: ...

    async def remember(self, user_id: int, channel_id: int) -> None: ...


class DeliveryServices:
    def __init__(self, api: Api, clock: Clock, tasks: Tasks, dm_channels: DmChannels) -> None:
        self.api, self.clock, self.tasks, self.dm_channels = api, clock, tasks, dm_channels
        self.pacer = Pacer(clock)
        self.token_calls = asyncio.Semaphore(TOKEN_CALLS_AT_ONCE)
        self.locks: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()

    def lock(self, name: Hashable) -> asyncio.Lock:
        """The same lock for all who ask by this name. It lasts only while someone has it in hand."""
        lock = self.locks.get(name)
        if lock is None:
            lock = self.locks[name] = asyncio.Lock()
        return lock
