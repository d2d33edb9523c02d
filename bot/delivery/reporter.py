"""Turns what a reconciler knows into facts for its game, and answers for those who wait for the table."""

import asyncio
from collections import deque

from bot.delivery.backoff import Backoff
from bot.delivery.failures import Cause
from bot.delivery.ledger import Ledger
from bot.delivery.plan import Plan
from bot.screens.messages import TABLE_KINDS, Kind, MessageKey
from bot.table.deadlines import Report

EDITS, EDITS_SECONDS = 5, 5  # Discord's limit in a channel, as commonly reported


class Reporter:
    def __init__(self, ledger: Ledger, backoff: Backoff) -> None:
        self._ledger, self._backoff = ledger, backoff
        self._written_at = 0.0
        self._card_withheld = False
        self._channel_edits: deque[float] = deque(maxlen=EDITS)
        self.waiters: list[asyncio.Future[Cause | None]] = []

    def note_write(self, now: float, *, channel_edit: bool) -> None:
        self._written_at = now
        if channel_edit:
            self._channel_edits.append(now)

    def note_card_withheld(self) -> None:
        """Someone asked for theirs in vain. With nothing else to write, only this shows the outage."""
        self._card_withheld = True

    def has_shown_card(self, seat: int) -> bool:
        dm, copy = (self._ledger.messages.get(MessageKey(kind, seat)) for kind in (Kind.DM, Kind.CARD))
        return bool(copy and copy.message_id) or bool(dm and dm.holds_card and dm.shows)

    def report(self, plan: Plan, stale: list[MessageKey], now: float) -> Report:
        backoff, layout = self._backoff, plan.layout
        behind = [key for key in stale if key.kind in TABLE_KINDS and plan.wants(key)]
        failing = any(map(backoff.is_failing, behind))
        refusals = [backoff.causes[key] for key in behind if backoff.is_parked(key)]
        if self.waiters and (failing or refusals or not behind):
            outcome = refusals[0] if refusals else Cause.OUTAGE if failing else None
            self._answer_waiters(Cause.CHANNEL_GONE if plan.channel_gone else outcome)
        cardless = {key.number for key in layout.secrets if not self.has_shown_card(key.number)}
        withheld, self._card_withheld = self._card_withheld, False
        # Once the cards' time is up there are no secrets, and it still matters who never had theirs.
        no_dm = self._ledger.closed_dms
        unfetched = cardless & no_dm if layout.secrets else [s for s in no_dm if not self.has_shown_card(s)]
        return Report(
            pool_shown=all(key.kind is not Kind.POOL for key in behind),
            table_shown=not behind,
            failing=(failing or withheld) and not refusals,
            written_at=self._written_at,
            room_at=self._room_at(plan, now),
            cards_out=bool(layout.secrets) and cardless <= self._ledger.closed_dms,
            no_dm=frozenset(self._ledger.closed_dms),
            unfetched=bool(unfetched),
            refused=bool(refusals),
            gone=plan.channel_gone,
        )

    def _answer_waiters(self, outcome: Cause | None) -> None:
        for waiter in self.waiters:
            if not waiter.done():
                waiter.set_result(outcome)
        self.waiters.clear()

    def _room_at(self, plan: Plan, now: float) -> float:
        """A step may change every message of the table, and those with no token go by the channel."""
        if not self._channel_edits or self._channel_edits[-1] + EDITS_SECONDS < now:
            return 0
        table = (self._ledger.messages.get(key) for key in plan.table())
        may_stay = EDITS - sum(1 for message in table if message and not message.live_token(now))
        return (
            self._channel_edits[-may_stay - 1] + EDITS_SECONDS if len(self._channel_edits) > may_stay else 0
        )
