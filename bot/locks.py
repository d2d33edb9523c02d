"""Locks that are asked for by name. docs/architecture.md gives the order in which all locks are taken."""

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
