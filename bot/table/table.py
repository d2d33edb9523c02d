"""One running game: its lock, its commit and its timer."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum
from random import Random

from bot.clock import Alarm, Clock, Tasks
from bot.game import moves
from bot.game.moves import Refused
from bot.table import play
from bot.table.change import Change, Edit
from bot.table.deadlines import Deadline, Due, Facts, Report, next_deadline, step_is_visible
from bot.table.phases import Closing, Phase, Reminder
from bot.table.refusals import TableRefusal
from bot.table.setup import Venue
from bot.table.state import TableState
from bot.table.store import Store, StoreFailed

log = logging.getLogger(__name__)

RETRY_SECONDS = 6
_NOTHING_SHOWN_YET = Report()


@dataclass
class TableServices:
    """What all tables share."""

    store: Store
    clock: Clock
    tasks: Tasks
    rng: Random
    reveal_seconds: float
    on_change: Callable[["Table"], None]
    redraw: Callable[["Table"], None]
    listening_since: Callable[[Venue], float | None]  # None while clicks from there cannot reach the bot
    closing: bool = False


class Table:
    def __init__(self, state: TableState, services: TableServices) -> None:
        self.state = state
        self._services = services
        self._lock = asyncio.Lock()
        self._alarm = Alarm(services.clock, services.tasks, self._next_time, self._meet_deadline)
        self._report = _NOTHING_SHOWN_YET
        self._shown_at: float | None = None
        self._failed_at = 0.0
        self._dealt: asyncio.Event | None = None
        self.explained: set[tuple[int, Enum]] = set()  # the mis-taps that each person has been told about

    def draft(self) -> Change:
        """For asking what is allowed. Nothing done to it is kept."""
        return Change(self.state, self._services.clock.now(), self._services.rng)

    async def change(self, edit: Edit) -> None:
        """Commit the edit, then report it. Raises `Refused`, and then nothing has changed."""
        async with self._lock:
            before, draft = self.state, self.draft()
            edit(draft)
            if draft.state is before:
                return
            after = replace(draft.state, revision=before.revision + 1, moves=before.moves + len(draft.moves))
            try:
                await self._services.store.save(before, after, draft.moves)
            except StoreFailed as failure:
                log.error("game %d: not saved: %s", before.id, failure)
                self._failed_at = draft.now
                raise Refused(TableRefusal.NOT_SAVED) from failure
            self.state, self._report = after, _NOTHING_SHOWN_YET
            if (after.stamp, after.paused) != (before.stamp, before.paused):
                self._shown_at = None
            if (after.phase, after.paused) != (before.phase, before.paused):
                log.info("game %d: %s", after.id, _status(after))
                if self._dealt:
                    self._dealt.set()
            self.schedule()
        self._services.on_change(self)

    async def until_dealt(self, seconds: float) -> None:
        """Waits this long at most for the cards to be delivered or refused."""
        if self.state.phase is Phase.DEALING:
            dealt = self._dealt = asyncio.Event()
            timer = self._services.clock.call_at(self._services.clock.now() + seconds, dealt.set)
            await dealt.wait()
            timer.cancel()

    def take_report(self, report: Report) -> None:
        now, visible = self._services.clock.now(), step_is_visible(self.state, report)
        if report.failing or self._report.failing:
            self._failed_at = now
        if report.failing and not visible:
            self._shown_at = None
        elif visible and self._shown_at is None:
            self._shown_at = now
        self._report = report
        self.schedule()

    def schedule(self) -> None:
        self._alarm.schedule()

    def _next_time(self) -> float | None:
        deadline = self._next_deadline()
        return deadline.at if deadline else None

    def _next_deadline(self) -> Deadline | None:
        services = self._services
        if services.closing:
            return None
        listening_since = services.listening_since(self.state.venue)
        playable_since = None if listening_since is None else max(listening_since, self._failed_at)
        return next_deadline(
            self.state, Facts(self._report, services.reveal_seconds, self._shown_at, playable_since)
        )

    async def _meet_deadline(self) -> None:
        try:
            await self.change(self._do_what_is_due)
        except Refused:
            self._alarm.wait(RETRY_SECONDS)
            self._services.on_change(self)  # cards go by the clock
        except Exception:
            log.exception("game %d: cannot go on", self.state.id)
            self._alarm.wait(RETRY_SECONDS)
            with suppress(Refused):
                await self.change(lambda change: change.close(Closing.UNREADABLE))

    def _do_what_is_due(self, change: Change) -> None:
        deadline = self._next_deadline()  # a click may have taken the lock first
        if deadline is None or not self._alarm.has_come(deadline.at):
            return
        match deadline.due:
            case Due.CLOSE_LOBBY:
                change.close(Closing.IDLE)
            case Due.TURN_HOURGLASS:
                play.turn_hourglass(change, self._report.no_dm)
            case Due.HOLD_HOURGLASS:
                play.hold_hourglass(change)
            case Due.END_HOURGLASS:
                play.make_move(change, moves.EndHourglass())
            case Due.COVER:
                play.make_move(change, moves.Cover())
            case Due.COMPUTERS_MOVE:
                play.play_computer(change)
            case Due.REMIND:
                change.set(reminder=Reminder.SHOWN)
            case Due.CONFIRM:
                self._report = _NOTHING_SHOWN_YET
                self._services.redraw(self)
            case Due.ABANDON:
                change.close(Closing.ABANDONED)
            case Due.TIME_OUT:
                play.make_move(change, moves.TimeOut())
            case Due.PAUSE | Due.RESUME:
                play.set_paused(change, deadline.due is Due.PAUSE)
            case Due.GIVE_UP:
                change.close(Closing.UNREACHABLE)
            case Due.WITHDRAW:
                change.close(Closing.DM_CLOSED)


def _status(state: TableState) -> str:
    if state.closing:
        return f"closed ({state.closing})"
    return f"{state.phase}, {len(state.players)} players" + (", paused" if state.paused else "")
