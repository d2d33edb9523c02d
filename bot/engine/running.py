"""The base of a table, a night and a morning post: one lock, one commit, one alarm, and lost time."""

import asyncio
import logging
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable, Hashable
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from math import inf
from random import Random
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from bot.clock import Alarm, Clock, Tasks
from bot.engine.deadline import Deadline
from bot.engine.presence import Presence
from bot.engine.report import Report
from bot.engine.state import Draft, S
from bot.engine.store import Store, StoreFailed

log = logging.getLogger(__name__)

RETRY_SECONDS = 6
RETRY_AFTER_A_BUG_SECONDS = 60

D = TypeVar("D", bound=Draft[Any])


class Messages(Protocol):
    """The Discord messages of one table or night. bot/delivery/reconciler.py describes the methods."""

    @property
    def card_sent(self) -> bool: ...

    def refresh(self) -> None: ...

    def retry(self, *, rewrite: bool = False) -> None: ...


class MessageKeeper(Protocol):
    """Gives each table or night its messages. bot/app/display.py describes the methods."""

    def add(self, running: "AnyRunning", ledger: bytes | None) -> None: ...

    def of(self, running: "AnyRunning") -> Messages: ...


@dataclass
class Services:
    """What all that runs on the engine shares."""

    clock: Clock
    tasks: Tasks
    rng: Random
    presence: Presence
    display: MessageKeeper
    shutting_down: bool = False  # so no more deadlines are met


class Running(ABC, Generic[S, D]):
    """A stored state that people change by their clicks, and that changes by itself at its deadlines.

    A subclass says how a draft is made and which deadline is next.
    """

    noun: ClassVar[str]  # for the log

    def __init__(self, state: S, services: Services, store: Store[S, D]) -> None:
        self.state, self.report = state, Report()
        self.watchers: list[Callable[[], None]] = []  # called after each change or failure
        self.keepers: set[object] = set()  # those who still need it in memory once it is over
        self.part_of: AnyRunning | None = None  # a game's night, which its messages tell of too
        self._services, self.store = services, store
        self._lock = asyncio.Lock()
        self._alarm = Alarm(services.clock, self._ring)
        self._meeting_deadline = False
        self._failed_at = self._not_before = 0.0

    @abstractmethod
    def draft(self) -> D:
        """Make a draft of the present state. Outside `change` it only shows what an edit would do."""

    @abstractmethod
    def _next_deadline(self) -> Deadline[D] | None:
        """Give the one thing that happens next by itself. It is asked again after every change or report."""

    @property
    def name(self) -> str:
        return f"{self.noun} {self.state.id}"

    @property
    def appearance(self) -> Hashable:
        """A value that changes whenever the messages may need redrawing."""
        return self.state.revision

    @property
    def playable_since(self) -> float | None:
        """When the last failure of Discord, the network or the disk ended. None while disconnected."""
        connected_since = self._services.presence.since(self.state.venue.guild_id)
        return None if connected_since is None else max(connected_since, self._failed_at)

    @asynccontextmanager
    async def change(self) -> AsyncIterator[D]:
        """Lend a draft under the lock, then commit it, and only then let anyone see it.

        If the block raises, or the commit raises `StoreFailed`, nothing has changed.
        """
        async with self._lock:
            before, draft = self.state, self.draft()
            yield draft
            if draft.state == before:
                return
            draft.state = replace(draft.state, revision=before.revision + 1)
            try:
                await self.store.save(before, draft)
            except StoreFailed as failure:
                log.error("%s: not saved: %s", self.name, failure)
                self._note_failure()
                raise
            self.state, self.report = draft.state, self.report.outdated()
            if self.state.status != before.status:
                log.info("%s: %s", self.name, self.state.status)
            self._after_commit(before)
        self.notify()

    def notify(self) -> None:
        """Tell the alarm, the messages and the watchers that something has changed."""
        self.set_alarm()
        self._services.display.of(self).refresh()
        self._call_watchers()

    def take_report(self, report: Report) -> None:
        if report.failing or self.report.failing:
            self._note_failure()
        elif report == self.report:
            return
        self.report = report
        self.set_alarm()

    def set_alarm(self) -> None:
        """Set the alarm for the next deadline, or meet that now if it is overdue."""
        if not self._meeting_deadline:
            deadline = self._due()
            when = max(deadline.at, self._not_before) if deadline else inf
            if when <= self._services.clock.now():
                self._ring()
            else:
                self._alarm.set(when)

    def release(self, keeper: object) -> None:
        """Say that this keeper no longer needs it. The registry lets it go after the last one."""
        self.keepers.discard(keeper)
        self._call_watchers()

    def _after_commit(self, before: S) -> None:
        """Bring what a subclass keeps in memory up to date with the new state."""

    async def _after_a_bug(self) -> None:
        """Clean up after a deadline raised an error. Unless this ends it, it is retried in a minute."""

    def _note_failure(self) -> None:
        self._failed_at = self._services.clock.now()
        self._call_watchers()

    def _call_watchers(self) -> None:
        for watcher in self.watchers:
            watcher()

    def _due(self) -> Deadline[D] | None:
        deadline = None if self._services.shutting_down or self.state.over else self._next_deadline()
        return deadline and deadline.checked(self.report, self._test_discord)

    def _ring(self) -> None:
        self._alarm.set(inf)
        self._meeting_deadline = True
        self._services.tasks.spawn(self._meet_deadline())

    def _test_discord(self, _draft: D) -> None:
        self.report = self.report.outdated()
        self._services.display.of(self).retry(rewrite=True)

    async def _meet_deadline(self) -> None:
        try:
            async with self.change() as draft:
                deadline = self._due()  # again, because a click may have taken the lock first
                # Event loops round their timers to the millisecond.
                if deadline and deadline.at <= draft.now + 0.002 and (slow := deadline.edit(draft)):
                    await slow
        except StoreFailed:
            self._not_before = self._services.clock.now() + RETRY_SECONDS
            self.notify()  # cards vanish on time even when nothing can be saved
        except Exception:
            log.exception("%s: cannot go on", self.name)
            self._not_before = self._services.clock.now() + RETRY_AFTER_A_BUG_SECONDS
            await self._after_a_bug()
        self._meeting_deadline = False
        self.set_alarm()


AnyRunning = Running[Any, Any]
