"""One running game: its lock, its commit and its next deadline."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random
from typing import Protocol

from bot.clock import Clock, Tasks, Timer
from bot.game import moves
from bot.game.moves import Move, Refused
from bot.game.state import Step
from bot.table.change import Change
from bot.table.state import Closing, Nudge, Phase, TableRefusal, TableState

log = logging.getLogger(__name__)

THINKING = 2 / 3  # of the reveal time: a computer's pause when it has no token to show
LEAST_SECONDS_FOR_A_STEP = 15  # so that a flip in the turn's last second can still be placed
PATIENCE_SECONDS = 30  # how long past the turn's end the table may stay unseen before the game pauses
RETRY_SECONDS = 6

Action = Callable[[Change], object]


class StoreFailed(Exception):
    """The database took none of the write."""


class Store(Protocol):
    async def create(self, state: TableState) -> TableState: ...

    async def save(self, state: TableState, played: Sequence[Move], just_finished: bool) -> None: ...


@dataclass
class House:
    """What all tables share."""

    store: Store
    clock: Clock
    tasks: Tasks
    rng: Random
    reveal_seconds: float
    on_change: Callable[["Table"], None]
    listening_since: float | None = None  # None while clicks cannot reach the bot
    closing: bool = False


class Table:
    def __init__(self, state: TableState, house: House) -> None:
        self.state = state
        self._house = house
        self._lock = asyncio.Lock()
        self._timer: Timer | None = None
        self._timer_due: float | None = None
        self._shown: tuple[int, float] | None = None  # a stamp, and when Discord accepted its picture
        self._retry_at = self._save_failed_at = 0.0

    def draft(self) -> Change:
        """For asking what is allowed. Nothing done to it is kept."""
        return Change(self.state, self._house.clock.now(), self._house.rng)

    async def change(self, action: Action) -> None:
        """Commit the action, then report it. Raises `Refused`, and then nothing has changed."""
        async with self._lock:
            before, draft = self.state, self.draft()
            action(draft)
            if draft.state is before:
                return
            after = replace(draft.state, revision=before.revision + 1, moves=before.moves + len(draft.moves))
            finished = after.phase is Phase.FINISHED and not before.over
            try:
                await self._house.store.save(after, draft.moves, finished)
            except StoreFailed as failure:
                log.error("game %d: not saved: %s", before.id, failure)
                self._save_failed_at = draft.now
                raise Refused(TableRefusal.NOT_SAVED) from failure
            self.state = after
            if (after.phase, after.paused) != (before.phase, before.paused):
                self._shown = None
                log.info("game %d: %s", after.id, _status(after))
            self.schedule()
        self._house.on_change(self)

    def change_later(self, action: Action) -> None:
        """For changes that nobody waits for. One that cannot be saved is logged and dropped."""

        async def attempt() -> None:
            with suppress(Refused):
                await self.change(action)

        self._house.tasks.spawn(attempt())

    def mark_shown(self) -> None:
        """The present step can be seen, so its time starts to run."""
        if self._shown_at is None:
            self._shown = (self.state.stamp, self._house.clock.now())
            self.schedule()

    def schedule(self) -> None:
        upcoming = None if self._house.closing else self._next_deadline()
        due = max(upcoming[0], self._retry_at) if upcoming else None
        if due != self._timer_due:
            if self._timer:
                self._timer.cancel()
            self._timer_due = due
            self._timer = None if due is None else self._house.clock.call_at(due, self._ring)

    @property
    def _shown_at(self) -> float | None:
        return self._shown[1] if self._shown and self._shown[0] == self.state.stamp else None

    def _next_deadline(self) -> tuple[float, Action] | None:
        state = self.state
        match state.phase:
            case Phase.LOBBY:
                return state.deadline, lambda change: change.close(Closing.IDLE)
            case Phase.DEALING:
                return state.deadline, Change.turn_hourglass
            case Phase.HOURGLASS:
                return state.deadline, lambda change: change.play(moves.EndHourglass())
            case Phase.PLAYING if state.paused:
                return state.deadline, lambda change: change.close(Closing.UNREACHABLE)
            case Phase.PLAYING:
                return self._next_deadline_of_play()
        return None

    def _next_deadline_of_play(self) -> tuple[float, Action] | None:
        state, house, shown_at = self.state, self._house, self._shown_at
        game, timer = state.game, state.options.turn_timer
        assert game
        if shown_at is not None and game.step is Step.REVEAL:
            return shown_at + house.reveal_seconds, lambda change: change.play(moves.Cover())
        if shown_at is not None and state.players[game.active].level:
            pause = house.reveal_seconds * (1 if game.matches or game.misses else THINKING)
            return shown_at + pause, Change.play_computer
        if house.listening_since is None:
            return None
        # A restart, a lost connection or a full disk is not the player's fault: the timer starts afresh.
        ends = max(state.deadline, max(house.listening_since, self._save_failed_at) + timer)
        if shown_at is None:
            return ends + PATIENCE_SECONDS, Change.pause
        ends = max(ends, shown_at + min(timer, LEAST_SECONDS_FOR_A_STEP))
        if state.nudge is Nudge.PENDING:
            return ends - timer / 2, Change.nudge
        return ends, lambda change: change.play(moves.TimeOut())

    def _ring(self) -> None:
        self._timer = self._timer_due = None
        self._house.tasks.spawn(self._meet_deadline())

    async def _meet_deadline(self) -> None:
        def act_if_still_due(change: Change) -> None:
            upcoming = self._next_deadline()  # a click may have taken the lock first
            if upcoming and upcoming[0] <= change.now + 0.002:  # event loops round to the millisecond
                upcoming[1](change)

        try:
            await self.change(act_if_still_due)
        except Refused:
            self._retry_at = self._house.clock.now() + RETRY_SECONDS
            self._house.on_change(self)  # cards go by the clock
        except Exception:
            log.exception("game %d: cannot go on", self.state.id)
            self._retry_at = self._house.clock.now() + RETRY_SECONDS
            self.change_later(lambda change: change.close(Closing.UNREADABLE))
        self.schedule()


def _status(state: TableState) -> str:
    if state.closing:
        return f"closed ({state.closing})"
    return f"{state.phase}, {len(state.players)} players" + (", paused" if state.paused else "")
