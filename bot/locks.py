"""Locks that are asked for by name.

So that no two tasks wait for each other, locks are taken only in this order:

1. a person's, for an action marked `one_at_a_time`
2. a finished game's, for its rematch
3. a night's
4. a table's
5. the database's

Writing a message takes a person's DM, the channel, a permit, the message, and then the database's lock.
It may happen under 1 and 2. It never happens under 3 or 4, so no click at a table waits for Discord.
"""

import asyncio
from collections.abc import Hashable
from weakref import WeakValueDictionary


class NamedLocks(WeakValueDictionary[Hashable, asyncio.Lock]):
    """Gives the same lock to all who ask by one name, and keeps it only while someone uses it."""

    def named(self, name: Hashable) -> asyncio.Lock:
        lock = self.get(name)
        if lock is None:
            lock = self[name] = asyncio.Lock()
        return lock
