"""Keeps the messages of one game or night current, and reports what can be seen.

One mechanism, comparing the layout with the ledger and writing the difference, serves normal play, restarts,
deleted messages and failed edits alike. docs/architecture.md gives the order in which locks are taken.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from enum import Enum, auto
from math import inf

from bot.clock import Alarm, Waiters
from bot.delivery.failures import Cause
from bot.delivery.ledger import TrackedMessage
from bot.delivery.plan import Plan
from bot.delivery.recovery import write_or_recover
from bot.delivery.reply import Reply
from bot.delivery.tracker import Tracker
from bot.delivery.writer import MessageWriter
from bot.engine.store import StoreFailed
from bot.game.moves import Refused
from bot.locales.languages import Language
from bot.screens.answers import RequestRefusal
from bot.screens.messages import MAIN_KINDS, MessageKey, MessageKind

REPOST_EVERY_SECONDS = 15
LONGEST_SHOW_SECONDS = 60  # that a caller waits for the messages
LATE_SAVE_SECONDS = 60  # for a ledger whose save can wait. Saving after each move would double the commits.
LAST_TRY_SECONDS = 3600  # after the subject's end, for messages that Discord refused


class _Life(Enum):
    """A reconciler goes through these in order, and may skip from any to DONE."""

    LIVE = auto()
    WAITING_FOR_LAST_TRY = auto()  # the subject is over, and Discord refuses some of its final messages
    LAST_TRY = auto()
    DONE = auto()  # nothing more is written


class Reconciler:
    def __init__(self, tracker: Tracker, on_done: Callable[[], None] | None) -> None:
        """Make a reconciler that calls `on_done` when its messages are final. With None it starts as done."""
        self._tracker, self._ledger, self._backoff = tracker, tracker.ledger, tracker.backoff
        self._clock, self._tasks = tracker.services.clock, tracker.services.tasks
        self._life, self._on_done = _Life.LIVE if on_done else _Life.DONE, on_done
        self._writing: dict[MessageKey, MessageWriter] = {}
        self._waiters: Waiters[Cause | None] = Waiters(self._clock)
        self._replaced: dict[MessageKey, TrackedMessage] = {}  # the old messages, during a repost
        self._reposted_at = -inf
        self._next_pass: asyncio.Handle | None = None
        self._retry_alarm = Alarm(self._clock, self._reconcile)
        self._last_try_alarm = Alarm(self._clock, self._try_last)
        self._save_alarm = Alarm(self._clock, self._start_saving)

    def refresh(self, *, at_once: bool = False) -> None:
        """Bring the messages up to date with the subject."""
        self._backoff.end_outage_waits()
        if at_once:
            self._reconcile()
        else:  # two turns of the loop let a click's response leave before the other messages are rendered
            asyncio.get_running_loop().call_soon(self._reconcile_soon)

    def retry(self, *, rewrite: bool = False) -> None:
        """Try again what Discord refused. `rewrite` also writes the last main message, as a test."""
        if rewrite:
            self._ledger.mark_stale({MessageKind.INVITATION, MessageKind.LOBBY, MessageKind.PANEL})
        self._backoff.release(self._clock.now())
        self._reconcile_soon()

    async def show(self, *, anew: bool = False) -> Cause | None:
        """Wait a minute at most for the main messages to be current. Return why they are not, or None.

        `anew` posts them again at the bottom of the channel, and raises `Refused` if it has just done so.
        """
        if self._life is _Life.DONE:
            return None
        if anew:
            if self._replaced or self._clock.now() < self._reposted_at + REPOST_EVERY_SECONDS:
                raise Refused(RequestRefusal.JUST_REPOSTED)
            self._reposted_at = self._clock.now()
            self._start_repost()
        self.retry()
        cause = await self._waiters.wait(LONGEST_SHOW_SECONDS, otherwise=Cause.OUTAGE)
        if anew:
            self._end_repost(failed=cause is not None)
        return cause

    @property
    def card_sent(self) -> bool:
        """Whether a card has been shown in a DM, or may have been."""
        return self._ledger.card_sent

    @property
    def dm_refusal(self) -> Cause | None:
        """Why Discord last refused one of the subject's DMs for good."""
        return self._tracker.dm_refusal

    def lose_channel(self) -> None:
        """Give up on the channel, which is gone. The subject hears of it in the next report."""
        self._tracker.lose_channel()
        self._reconcile_soon()

    def kind_of(self, message_id: int) -> MessageKind | None:
        """Say which of the subject's messages this is, if it is one."""
        key = self._ledger.key_of(message_id)
        return key.kind if key else None

    def identify(self, message_id: int) -> MessageKind | None:
        """Say which of the subject's public messages was clicked. A stray one is OLD, and is deleted."""
        if (key := self._ledger.key_of(message_id)) and key.kind is not MessageKind.OLD:
            return key.kind
        if (plan := self._tracker.plan()).unposted():
            return None  # the clicked copy stays valid until the new one is posted
        if key is None:
            self._ledger.discard(TrackedMessage(plan.layout.channel_id, message_id))
            self._reconcile_soon()
        return MessageKind.OLD

    async def answer_click(self, reply: Reply, private: tuple[MessageKey, Language] | None = None) -> None:
        """Redraw the clicked message in the click's own response.

        `private` says what the message is if the ledger does not know it, as with an older private board.
        """
        key = self._ledger.key_of(reply.message_id)
        if key is None and private:
            key, reader = private
            self._tracker.track(key, TrackedMessage(message_id=reply.message_id, language=reader))
        if key is None:
            await reply.acknowledge()
            return
        try:
            await MessageWriter(self._tracker, key, self._ledger.messages[key]).redraw_in(reply)
            if not reply.lost:
                self._writing.pop(key, None)  # its token is a faster way than the one being waited for
        finally:
            self._reconcile_soon()

    async def answer_with(self, key: MessageKey, reply: Reply, reader: Language | None = None) -> bool:
        """Post one of the subject's messages as the response: privately, if it has a reader.

        False means that nothing was sent, and the interaction is still to be answered.
        """
        try:
            if not reply.reserve():
                return False
            channel_id = None if reader else self._tracker.plan().layout.channel_id
            message = TrackedMessage(channel_id, holds_card=key.kind is MessageKind.CARD, language=reader)
            self._tracker.track(key, message)
            if first_look := message.holds_card and key.number not in self._ledger.had_a_look:
                self._ledger.had_a_look.add(key.number)  # beforehand, or a crash would hide it
            if not (sent := await MessageWriter(self._tracker, key, message).post_in(reply)):
                self._ledger.drop(message)
            if message.holds_card and message.message_id is None:
                self._tracker.reporter.note_card_withheld()
                if first_look and not reply.posted_unheard:
                    self._ledger.had_a_look.discard(key.number)
            return sent
        finally:
            self._reconcile_soon()

    async def save(self) -> bool:
        """Save the ledger now, without the DMs of anyone forgotten. False if the database failed."""
        self._tracker.plan()
        return await self._save()

    async def _save(self) -> bool:
        with suppress(StoreFailed):  # a restart then redraws more than it needs to
            await self._tracker.save()
            return True
        return False

    def _start_saving(self) -> None:
        self._save_alarm.set(inf)
        if not self._tasks.stopped:
            self._tasks.spawn(self._save())

    def _start_repost(self) -> None:
        for key in self._tracker.plan().main():
            if (message := self._ledger.messages.get(key)) and message.message_id:
                self._replaced[key] = message
                self._tracker.track(key, TrackedMessage(message.channel_id))

    def _end_repost(self, *, failed: bool) -> None:
        """Go back to the old messages if the new ones could not be posted."""
        replaced, self._replaced = self._replaced, {}
        if failed and self._tracker.plan().unposted():
            self._reposted_at = -inf
            for key, message in replaced.items():
                if message in self._ledger.messages.values() and self._tracker.plan().wants(key):
                    self._ledger.drop(message)
                    self._tracker.track(key, message)
                    self._backoff.forget(key)  # a wait that was asked of the post does not bind an edit
        self._reconcile_soon()

    def _reconcile_soon(self) -> None:
        """Reconcile in the loop's next turn, so that a click can first claim its message for its response."""
        if self._next_pass is None:
            self._next_pass = asyncio.get_running_loop().call_soon(self._reconcile)

    def _reconcile(self) -> None:
        """Start a write for each message that is behind, and report to the subject and the waiters."""
        self._next_pass = None
        if self._life is _Life.DONE or self._tasks.stopped:
            return
        layout = self._tracker.plan().layout
        self._tracker.open_dms_ahead(set(layout.dms_to_open))
        self._move_down_for(layout.chapter)
        plan, now, backoff = self._tracker.plan(), self._clock.now(), self._backoff
        stale = plan.stale()
        self._ledger.restored &= bool(stale)
        backoff.keep_only(stale)
        due = [key for key in stale if not plan.must_wait(key)]
        for key in due:
            if backoff.retry_at(key) <= now and key not in self._writing:
                self._start_writing(key, plan)
        report, cause = self._tracker.reporter.report(plan, stale, now)
        if cause or report.shown:
            self._waiters.answer_all(cause)
        # The old messages still work, so a repost that is refused does not pause the game.
        self._tracker.subject.take_report(report._replace(forbidden=False) if self._replaced else report)
        if self._replaced and (cause or report.shown):
            self._end_repost(failed=cause is not None)
        self._retry_alarm.set(min((when for when in map(backoff.retry_at, due) if when > now), default=inf))
        if not (self._writing or self._next_pass) and all(map(backoff.is_parked, due)):
            self._on_idle(final=plan.layout.final and not plan.layout.awaits_news, behind=bool(stale))

    def _move_down_for(self, chapter: str | None) -> None:
        """Post the main messages again at the bottom of the channel, if a new chapter has begun."""
        if chapter not in (None, self._ledger.chapter):
            if self._ledger.chapter is not None:
                self._start_repost()
            self._ledger.chapter = chapter

    def _on_idle(self, *, final: bool, behind: bool) -> None:
        """Move on in the lifecycle, now that nothing more can be written."""
        if not behind:
            self._tracker.drop_plan()  # a thousand idle tables need not keep their screens
        if final and (not behind or self._life is _Life.LAST_TRY):
            self._life = _Life.DONE
            self._last_try_alarm.set(inf)
            self._save_alarm.set(inf)
            if self._on_done:
                self._on_done()
            return
        if not self._tracker.save_can_wait:
            self._start_saving()
        elif self._tracker.reporter.written_at and not self._save_alarm.is_set:
            self._save_alarm.set(self._clock.now() + LATE_SAVE_SECONDS)
        if final and self._life is _Life.LIVE:
            self._life = _Life.WAITING_FOR_LAST_TRY
            self._last_try_alarm.set(self._clock.now() + LAST_TRY_SECONDS)

    def _try_last(self) -> None:
        self._life = _Life.LAST_TRY
        self.retry()

    def _start_writing(self, key: MessageKey, plan: Plan) -> None:
        message = self._ledger.messages.get(key)
        if message is None:
            channel_id = None if key in plan.layout.recipients else plan.layout.channel_id
            message = self._ledger.messages[key] = TrackedMessage(channel_id)
            if key.kind in (MessageKind.REMINDER, MessageKind.DM_REMINDER):
                # An idle player may mean a deleted pool. Discord does not tell us, so rewrite it.
                self._ledger.mark_stale(MAIN_KINDS)
        writer = MessageWriter(self._tracker, key, message)
        if not writer.busy:  # whoever keeps it busy asks for another pass afterwards
            self._writing[key] = writer
            self._tasks.spawn(self._write(writer, message.live_token(self._clock.now())))

    async def _write(self, writer: MessageWriter, token: str | None) -> None:
        try:
            await write_or_recover(self._tracker, writer, token, on_free=self._reconcile_soon)
        finally:
            if self._writing.get(writer.key) is writer:
                del self._writing[writer.key]
            self._reconcile_soon()
