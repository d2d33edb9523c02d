"""Keeps one game's messages current, and reports what can be seen.

The one mechanism, comparing the layout with the ledger and writing the difference, serves normal play,
restarts, deleted messages and failed edits alike.
"""

import asyncio
import logging
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import replace
from math import inf

from bot.clock import Timer
from bot.delivery.backoff import Backoff
from bot.delivery.failures import Cause, Failure
from bot.delivery.ledger import Ledger, TrackedMessage
from bot.delivery.plan import Digests, Plan
from bot.delivery.remedies import FailedWrite, Remedy, remedy_for
from bot.delivery.reply import Reply
from bot.delivery.reporter import Reporter
from bot.delivery.services import DeliveryServices
from bot.delivery.subject import Subject
from bot.delivery.writer import MessageWriter
from bot.screens.messages import TABLE_KINDS, Kind, MessageKey, Readers
from bot.table.setup import Language
from bot.table.store import StoreFailed

log = logging.getLogger(__name__)

REPOST_EVERY_SECONDS = 15
LAST_TRY_SECONDS = 3600  # after the game's end, for messages that Discord refused


class Reconciler:
    def __init__(self, subject: Subject, ledger: Ledger, services: DeliveryServices) -> None:
        self.ledger, self.services = ledger, services
        self._subject = subject
        self._plan: Plan | None = None
        self._planned_for: Hashable = None
        self._digests: Digests = {}
        self._writing: dict[MessageKey, MessageWriter] = {}
        self._backoff = Backoff()
        self.reporter = Reporter(ledger, self._backoff)
        self._reposted_at = -inf
        self._timer: Timer | None = None
        self._recorded = hash(ledger.dump())
        self._review_due = self._channel_gone = self._reposting = self._finished = False
        self._last_try_at: float | None = None

    def plan(self) -> Plan:
        moment = self._subject.moment()
        if self._plan is None or moment != self._planned_for:
            opened = {
                key: message.language
                for key, message in self.ledger.messages.items()
                if message.language and key.kind is not Kind.OLD
            }
            layout, self._planned_for = self._subject.layout(Readers(opened, self.ledger.closed_dms)), moment
            self._plan = Plan(layout, self.ledger, self._digests, channel_gone=self._channel_gone)
        return self._plan

    def refresh(self) -> None:
        """Not at once, so that a click can first claim its own message for its response."""
        if not self._review_due:
            self._review_due = True
            asyncio.get_running_loop().call_soon(self._review)

    def resume(self) -> None:
        """After a restart: at once, so that no overdue deadline is met before it is known what was shown."""
        self._review()

    def changed(self) -> None:
        self._backoff.hurry()
        # One more turn of the loop lets a click's response leave before the other messages are rendered.
        asyncio.get_running_loop().call_soon(self.refresh)

    def try_again(self) -> None:
        """Something suggests that what was refused may now work."""
        self._backoff.release(self.services.clock.now())
        self.refresh()

    def redraw(self) -> None:
        self.ledger.doubt({Kind.PANEL})
        self.refresh()

    async def until_shown(self) -> Cause | None:
        """Waits for the table to be current, or else gives the reason why it is not."""
        waiter: asyncio.Future[Cause | None] = asyncio.get_running_loop().create_future()
        self.reporter.waiters.append(waiter)
        self.try_again()
        return await waiter

    @property
    def just_reposted(self) -> bool:
        return self.services.clock.now() < self._reposted_at + REPOST_EVERY_SECONDS

    async def repost(self) -> Cause | None:
        """If the new table cannot be posted, the old one stays in use."""
        old = {key: self.ledger.messages[key] for key in self.plan().table() if key in self.ledger.messages}
        old = {key: message for key, message in old.items() if message.message_id}
        self._reposted_at, self._reposting = self.services.clock.now(), True
        for key in old:
            self.ledger.retire(key)
        cause = await self.until_shown()
        self._reposting = False
        if cause and self.plan().unposted():
            self._reposted_at = -inf
            for key, message in old.items():
                if message in self.ledger.messages.values() and self.plan().wants(key):
                    self.ledger.drop(message)
                    self._track(key, message)
        self.refresh()
        return cause

    def lose_channel(self) -> None:
        channel_id = self.plan().layout.channel_id
        for message in list(self.ledger.messages.values()):
            if message.channel_id == channel_id:
                self.ledger.drop(message)
        self._channel_gone, self._plan = True, None
        self.refresh()

    # Clicks and commands

    async def redraw_clicked(self, reply: Reply) -> None:
        key = self.ledger.key_of(reply.message_id)
        if key is None:
            await reply.acknowledge()
            return
        try:
            await MessageWriter(self, key, self.ledger.messages[key]).redraw_in(reply)
            if not reply.lost:
                self._writing.pop(key, None)  # its token is a faster way than the one being waited for
        finally:
            self.refresh()

    async def introduce(self, key: MessageKey, reply: Reply, reader: Language | None = None) -> bool:
        """Make the response the key's new message: a private one, if it has a reader.

        False means that nothing was sent, and the interaction is still to be answered.
        """
        try:
            if not reply.reserve():
                return False
            channel_id = None if reader else self.plan().layout.channel_id
            message = TrackedMessage(channel_id, holds_card=key.kind is Kind.CARD, language=reader)
            self._track(key, message)
            if not (sent := await MessageWriter(self, key, message).post_in(reply)):
                self.ledger.drop(message)
            if message.holds_card and message.message_id is None:
                self.reporter.note_card_withheld()
            return sent
        finally:
            self.refresh()

    def adopt_clicked(self, key: MessageKey, reply: Reply, reader: Language) -> None:
        """An older private message has been clicked, so that is the one to keep current."""
        if self.ledger.key_of(reply.message_id) is None:
            self._track(key, TrackedMessage(message_id=reply.message_id, language=reader))

    def is_old_copy(self, message_id: int) -> bool:
        """Whether a table message has been replaced. A stray one, which no ledger knew, is then deleted."""
        key = self.ledger.key_of(message_id)
        if (key is None or key.kind is Kind.OLD) and self.plan().unposted():
            return False  # it serves until the new one is up, or is the one whose id is still on its way
        if key is None:
            self.ledger.discard(TrackedMessage(self.plan().layout.channel_id, message_id))
            self.refresh()
        return key is None or key.kind is Kind.OLD

    def _track(self, key: MessageKey, message: TrackedMessage) -> None:
        self.ledger.retire(key)
        self.ledger.messages[key], self._plan = message, None

    # The ledger on disk

    async def record(self) -> None:
        text = self.ledger.dump()
        if hash(text) != self._recorded:
            self._recorded = 0
            await self._subject.save_ledger(text)
            self._recorded = hash(text)

    async def sign_off(self) -> None:
        """With no write under way the ledger is exact, so the next start redraws only what is behind."""
        self.ledger.revision = self._subject.revision
        await self._record_if_possible()

    async def _record_if_possible(self) -> None:
        with suppress(StoreFailed):  # a restart then redraws more than it needs to
            await self.record()

    # The comparison

    def _review(self) -> None:
        self._review_due = False
        if self._finished or self.services.tasks.stopped:
            return
        plan, now = self.plan(), self.services.clock.now()
        stale = plan.stale()
        self._backoff.keep_only(stale)
        due = [key for key in stale if not plan.must_wait(key)]
        for key in due:
            if self._backoff.retry_at(key) <= now and key not in self._writing:
                self._start_writing(key, plan)
        report = self.reporter.report(plan, stale, now)
        self._subject.take_report(replace(report, refused=False) if self._reposting else report)
        wake_at = min((when for when in map(self._backoff.retry_at, due) if when > now), default=inf)
        if not self._writing and all(map(self._backoff.is_parked, due)):
            wake_at = self._rest(plan, stale, now)
        if self._timer:
            self._timer.cancel()
        self._timer = self.services.clock.call_at(wake_at, self._wake) if wake_at < inf else None

    def _wake(self) -> None:
        if self._last_try_at is not None and self.services.clock.now() >= self._last_try_at - 1:
            self._last_try_at = 0
            self._backoff.release(self.services.clock.now())
        self._review()

    def _rest(self, plan: Plan, stale: list[MessageKey], now: float) -> float:
        """Nothing more can be done for now. Returns when to look again."""
        if not stale:
            self.ledger.revision = self._subject.revision
            self._plan = None  # a thousand idle tables need not keep their screens
        if plan.layout.final and (not stale or self._last_try_at == 0):
            self._finished = True
            self.services.tasks.spawn(self._subject.settle())
            return inf
        self.services.tasks.spawn(self._record_if_possible())
        if plan.layout.final:
            self._last_try_at = self._last_try_at or now + LAST_TRY_SECONDS
        return self._last_try_at or inf

    def _start_writing(self, key: MessageKey, plan: Plan) -> None:
        message = self.ledger.messages.get(key)
        if message is None:
            channel_id = None if key in plan.layout.recipients else plan.layout.channel_id
            message = self.ledger.messages[key] = TrackedMessage(channel_id)
            if key.kind in (Kind.REMINDER, Kind.DM_REMINDER):
                # Deletions are not announced to the bot, and a missing pool would explain the silence.
                self.ledger.doubt(TABLE_KINDS)
        writer = MessageWriter(self, key, message)
        if not writer.busy:  # whoever keeps it busy asks for a review afterwards
            self._writing[key] = writer
            self.services.tasks.spawn(self._write(writer, message.live_token(self.services.clock.now())))

    async def _write(self, writer: MessageWriter, token: str | None) -> None:
        try:
            await writer.catch_up(token)
        except Failure as failure:
            self._recover(writer, token, failure)
        except StoreFailed:
            self._backoff.back_off(writer.key, Cause.OUTAGE, self.services.clock.now())
        except Exception:
            log.exception("%s: delivering its %s failed", self._subject.name, writer.key.kind)
            self._backoff.back_off(writer.key, Cause.INVALID, self.services.clock.now())
            self._backoff.park(writer.key)
        finally:
            if self._writing.get(writer.key) is writer:
                del self._writing[writer.key]
            self.refresh()

    def _recover(self, writer: MessageWriter, token: str | None, failure: Failure) -> None:
        key, message, plan = writer.key, writer.message, self.plan()
        level = {Cause.INVALID: logging.ERROR, Cause.OUTAGE: logging.WARNING}.get(failure.cause, logging.INFO)
        log.log(level, "%s: %s: %s", self._subject.name, key.kind, failure)
        if self.ledger.messages.get(key) is not message:
            return
        cause = Cause.OUTAGE if self._subject.in_outage else failure.cause
        self._backoff.back_off(key, cause, self.services.clock.now(), failure.wait)
        write = FailedWrite(
            cause,
            picture_refused=failure.picture_refused,
            by_token=token is not None,
            in_dm=key in plan.layout.recipients or message.channel_id not in (None, plan.layout.channel_id),
            ephemeral=message.language is not None,
            wanted=plan.wants(key),
            posted=message.message_id is not None,
            holds_card=message.holds_card,
            final=plan.layout.final,
            failures=self._backoff.failures(key),
        )
        if cause is Cause.FORBIDDEN and not failure.picture_refused:
            message.no_picture = False  # it is refused without one too, so the picture was not the reason
        match remedy_for(write):
            case Remedy.PARK:
                self._backoff.park(key)
            case Remedy.DROP_PICTURE:
                message.no_picture = True
            case Remedy.REPORT_GONE:
                self.ledger.drop(message)
                self.lose_channel()
            case Remedy.FORGET_TOKEN if message.token == token:  # a click may have brought a newer one
                message.forget_token()
            case Remedy.FORGET_MESSAGE:
                self.ledger.drop(message)
            case Remedy.POST_ANEW:
                self.ledger.retire(key)
            case Remedy.DO_WITHOUT_DM:
                self.ledger.closed_dms.add(key.number)
                self._plan = None
            case Remedy.SKIP_SCREEN:
                writer.skip()
