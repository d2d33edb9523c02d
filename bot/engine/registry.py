"""The tables, the nights or the morning posts that are in memory."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from enum import Enum
from functools import partial
from typing import Any, Generic, TypeVar

from bot.engine.running import AnyRunning, Services
from bot.engine.state import S
from bot.engine.store import Store, StoreFailed
from bot.game.moves import Refused

log = logging.getLogger(__name__)

MOST_PER_PERSON = 5  # games, or nights, that one person may be in: each costs requests that all servers share

R = TypeVar("R", bound=AnyRunning)


class Registry(Generic[S, R]):
    """The running things of one type, by id and by channel. A channel holds one, and more may wait."""

    def __init__(
        self,
        store: Store[S, Any],
        services: Services,
        run: Callable[[S], R],
        channel_busy: Enum | None = None,
    ) -> None:
        """Make an empty registry. `run` makes one from its state. `channel_busy` refuses a second."""
        self.store, self._services, self._run, self._channel_busy = store, services, run, channel_busy
        self._by_id: dict[int, R] = {}
        self._by_channel: dict[int, R] = {}
        self._waiting: dict[int, list[R]] = {}  # by channel
        self._opening: set[int] = set()  # channels
        self._people: dict[int, set[int]] = {}  # by id: the user ids that are counted
        self._count_by_user: Counter[int] = Counter()

    def __iter__(self) -> Iterator[R]:
        return iter(list(self._by_id.values()))

    def __len__(self) -> int:
        return len(self._by_id)

    def get(self, state_id: int) -> R | None:
        return self._by_id.get(state_id)

    def in_channel(self, channel_id: int) -> R | None:
        """Find the one in this channel that is not over."""
        running = self._by_channel.get(channel_id)
        return running if running and not running.state.over else None

    def is_busy(self, channel_id: int) -> bool:
        return channel_id in self._opening or self.in_channel(channel_id) is not None

    def waiting_for(self, channel_id: int) -> list[R]:
        """List those that have yet to take this channel. Their alarms are set again at each change there."""
        return list(self._waiting.get(channel_id, ()))

    def give_channel(self, running: R) -> None:
        """Let one that has waited take its channel, before the change that says so is committed."""
        self._by_channel[running.state.venue.channel_id] = running

    def has_room_for(self, user_id: int) -> bool:
        return self._count_by_user[user_id] < MOST_PER_PERSON

    async def open(self, state: S) -> R:
        """Save a new state and run it. The caller then has its messages posted."""
        channel_id = state.venue.channel_id
        with self._reserved(channel_id) if state.holds_channel else nullcontext():
            state = await self.store.create(state)
        running = self.admit(state, None)
        what = "announced" if state.waits_for_channel else "opened" if state.holds_channel else "set up"
        log.info("%s: %s in channel %d", running.name, what, channel_id)
        return running

    @contextmanager
    def _reserved(self, channel_id: int) -> Iterator[None]:
        if self._channel_busy and self.is_busy(channel_id):
            raise Refused(self._channel_busy)
        self._opening.add(channel_id)
        try:
            yield
        finally:
            self._opening.discard(channel_id)
            self._wake_waiting(channel_id)

    def admit(self, state: S, ledger: bytes | None) -> R:
        """Run a state that is already saved."""
        running = self._by_id[state.id] = self._run(state)
        self._services.display.add(running, ledger)
        if state.waits_for_channel:
            self._waiting.setdefault(state.venue.channel_id, []).append(running)
        elif state.holds_channel and not state.over:
            self.give_channel(running)
        running.watchers.append(partial(self._follow, running))
        self._follow(running)
        running.set_alarm()
        return running

    def _follow(self, running: R) -> None:
        """Recount who is in this table or night, and drop it once it is over and has no keepers."""
        state = running.state
        before, now = self._people.pop(state.id, set()), set() if state.over else state.taking_part
        if now:
            self._people[state.id] = now
        self._count_by_user.update(now - before)
        for user_id in before - now:
            self._count_by_user[user_id] -= 1
            if not self._count_by_user[user_id]:
                del self._count_by_user[user_id]
        self._wake_waiting(state.venue.channel_id)
        if state.over and not running.keepers and self._by_id.pop(state.id, None):
            if self._by_channel.get(state.venue.channel_id) is running:
                del self._by_channel[state.venue.channel_id]
            self._services.tasks.spawn(self._settle(state.id))

    def _wake_waiting(self, channel_id: int) -> None:
        if waiting := [each for each in self._waiting.pop(channel_id, ()) if each.state.waits_for_channel]:
            self._waiting[channel_id] = waiting
        for each in waiting:
            each.set_alarm()

    async def _settle(self, state_id: int) -> None:
        with suppress(StoreFailed):  # the next start then finds it over, and settles it
            await self.store.settle(state_id)
