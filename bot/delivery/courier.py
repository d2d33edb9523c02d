"""Keeps one game's messages current.

The one mechanism, comparing the plan with the ledger and sending the difference, serves normal play,
restarts, deleted messages and failed edits alike.
"""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from math import inf

from bot.clock import Timer
from bot.delivery.errand import Errand, Services
from bot.delivery.ledger import Ledger, Post
from bot.delivery.plan import Digests, Plan
from bot.delivery.remedies import Remedy, remedy_for
from bot.delivery.setbacks import Setbacks
from bot.delivery.trouble import Cause, Trouble
from bot.game.state import Step
from bot.screens.spots import TABLE_KINDS, Kind, Spot
from bot.table.change import Change
from bot.table.state import Closing, Phase
from bot.table.table import StoreFailed, Table

log = logging.getLogger(__name__)

LAST_TRY_SECONDS = 3600  # after the game's end, for messages that Discord refused


class Courier:
    def __init__(
        self, table: Table, ledger: Ledger, services: Services, done: Callable[[Table], None]
    ) -> None:
        self.table, self.ledger, self.services = table, ledger, services
        self.edit_lane = asyncio.Lock()  # edits through the channel share one rate limit
        self._done = done
        self._plan: Plan | None = None
        self._digests: Digests = {}
        self._errands: dict[Spot, Errand] = {}
        self._setbacks = Setbacks()
        self._timer: Timer | None = None
        self._recorded = hash(ledger.dump())
        self._review_due = False
        self._in_channel = True
        self._last_try_at: float | None = None
        self._finished = False

    def plan(self) -> Plan:
        state = self.table.state
        cards_visible = state.cards_visible(self.services.clock.now())
        if self._plan is None or self._plan.state is not state or self._plan.cards_visible != cards_visible:
            self._plan = Plan(
                state, self.ledger, self._digests, cards_visible, self.services.bot_id, self._in_channel
            )
        return self._plan

    def refresh(self) -> None:
        """Not at once, so that a click can first claim its own message for its response."""
        if not self._review_due:
            self._review_due = True
            asyncio.get_running_loop().call_soon(self._review)

    def changed(self) -> None:
        self._setbacks.hurry()
        self.refresh()

    def try_again(self) -> None:
        """Something suggests that what was refused may now work."""
        self._setbacks.release()
        self.refresh()

    def repost(self) -> None:
        for spot in self.plan().table():
            self.ledger.retire(spot)
        self.try_again()

    def put(self, spot: Spot, post: Post) -> None:
        self.ledger.retire(spot)
        self.ledger.posts[spot] = post
        self._plan = None

    def overtake(self, spot: Spot) -> None:
        """A click has brought a faster way to this message than the one that its errand is waiting for."""
        self._errands.pop(spot, None)

    def lose_channel(self) -> None:
        for post in list(self.ledger.posts.values()):
            if post.channel_id == self.table.state.channel_id:
                self.ledger.drop(post)
        self._in_channel, self._plan = False, None
        self.table.change_later(lambda change: change.close(Closing.UNREACHABLE))
        self.refresh()

    async def record(self) -> None:
        text = self.ledger.dump()
        if hash(text) != self._recorded:
            self._recorded = 0
            await self.services.store.save_ledger(self.table.state.id, text)
            self._recorded = hash(text)

    async def sign_off(self) -> None:
        """With no errand running the ledger is exact, so the next start redraws only what is behind."""
        self.ledger.revision = self.table.state.revision
        await self._record_if_possible()

    def _review(self) -> None:
        self._review_due = False
        if self._finished or self.services.tasks.stopped:
            return
        plan, now = self.plan(), self.services.clock.now()
        stale = plan.stale()
        self._setbacks.keep_only(stale)
        due = [spot for spot in stale if not plan.must_wait(spot)]
        for spot in due:
            if self._setbacks.retry_at(spot) <= now and spot not in self._errands:
                self._start_errand(spot, plan)
        self._report(plan, stale)
        wake_at = min((when for when in map(self._setbacks.retry_at, due) if when > now), default=inf)
        if not self._errands and all(map(self._setbacks.is_parked, due)):
            wake_at = self._rest(plan, stale, now)
        if self._timer:
            self._timer.cancel()
        self._timer = self.services.clock.call_at(wake_at, self._wake) if wake_at < inf else None

    def _wake(self) -> None:
        if self._last_try_at is not None and self.services.clock.now() >= self._last_try_at - 1:
            self._last_try_at = 0
            self._setbacks.release()
        self._review()

    def _rest(self, plan: Plan, stale: list[Spot], now: float) -> float:
        """Nothing more can be done for now. Returns when to look again."""
        if not stale:
            self.ledger.revision = plan.state.revision
            self._plan = None  # a thousand idle tables need not keep their screens
        if plan.state.over and (not stale or self._last_try_at == 0):
            self._finished = True
            self.services.tasks.spawn(self._finish())
            return inf
        self.services.tasks.spawn(self._record_if_possible())
        if plan.state.over:
            self._last_try_at = self._last_try_at or now + LAST_TRY_SECONDS
        return self._last_try_at or inf

    async def _record_if_possible(self) -> None:
        with suppress(StoreFailed):  # a restart then redraws more than it needs to
            await self.record()

    async def _finish(self) -> None:
        self._done(self.table)
        with suppress(StoreFailed):  # the next start then finds it finished
            await self.services.store.settle(self.table.state.id)

    def _report(self, plan: Plan, stale: list[Spot]) -> None:
        """The table's clocks wait for what the players can see."""
        state = plan.state
        if state.phase is Phase.DEALING:
            pending = [spot for spot in stale if spot.kind is Kind.DM and plan.wants(spot)]
            if all(self._setbacks.failures(spot) > 2 for spot in pending):
                no_dm = self.ledger.closed_dms | {spot.number for spot in pending}
                self.table.change_later(lambda change: change.turn_hourglass(no_dm))
        elif state.phase is Phase.PLAYING and state.game:
            needed = {Kind.POOL} if state.game.step is Step.REVEAL and not state.paused else TABLE_KINDS
            if any(spot.kind in needed and plan.wants(spot) for spot in stale):
                return
            if not state.paused:
                self.table.mark_shown()
            elif not any(self._setbacks.is_parked(spot) for spot in stale if spot.kind is not Kind.DM):
                self.table.change_later(Change.resume)

    def _start_errand(self, spot: Spot, plan: Plan) -> None:
        post = self.ledger.posts.get(spot)
        if post is None:
            post = self.ledger.posts[spot] = Post(None if spot.kind is Kind.DM else plan.state.channel_id)
            if spot.kind is Kind.NUDGE:
                # Deletions are not announced to the bot, and a missing pool would explain the silence.
                self.ledger.doubt_table()
        if not post.lock.locked():  # whoever holds it asks for a review afterwards
            errand = self._errands[spot] = Errand(self, self.services, spot, post)
            self.services.tasks.spawn(self._run(errand))

    async def _run(self, errand: Errand) -> None:
        try:
            await errand.run()
        except Trouble as trouble:
            self._recover(errand, trouble)
        except StoreFailed:
            self._setbacks.back_off(errand.spot, self.services.clock.now())
        except Exception:
            log.exception("game %d: delivering its %s failed", self.table.state.id, errand.spot.kind)
            self._setbacks.park(errand.spot)
        finally:
            if self._errands.get(errand.spot) is errand:
                del self._errands[errand.spot]
            self.refresh()

    def _recover(self, errand: Errand, trouble: Trouble) -> None:
        spot, post, cause, plan = errand.spot, errand.post, trouble.cause, self.plan()
        level = {Cause.INVALID: logging.ERROR, Cause.OUTAGE: logging.WARNING}.get(cause, logging.INFO)
        log.log(level, "game %d: %s: %s", plan.state.id, spot.kind, trouble)
        if self.ledger.posts.get(spot) is not post:
            return
        self._setbacks.back_off(spot, self.services.clock.now())
        match remedy_for(cause, errand, plan, self._setbacks.failures(spot)):
            case Remedy.PARK:
                self._setbacks.park(spot)
            case Remedy.PAUSE_GAME:
                self._setbacks.park(spot)
                self.table.change_later(Change.pause)
            case Remedy.CLOSE_GAME:
                self.ledger.drop(post)
                self.lose_channel()
            case Remedy.FORGET_TOKEN if post.token == errand.token:  # a click may have brought a newer one
                post.forget_token()
            case Remedy.FORGET_MESSAGE:
                self.ledger.drop(post)
            case Remedy.POST_ANEW:
                self.ledger.retire(spot)
            case Remedy.DO_WITHOUT_DM:
                self.ledger.closed_dms.add(spot.number)
            case Remedy.SKIP_SCREEN:
                post.shows = plan.draw(spot)[1]
