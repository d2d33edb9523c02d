"""Turns what is known about a game's or a night's messages into a `Report` for it."""

from collections import deque

from bot.delivery.backoff import Backoff
from bot.delivery.failures import Cause
from bot.delivery.ledger import Ledger
from bot.delivery.plan import Plan
from bot.engine.report import Report
from bot.screens.messages import MAIN_KINDS, MessageKey, MessageKind

WRITES, WRITES_SECONDS = 5, 5  # Discord's limit on a channel's sends and edits together, as commonly reported


class Reporter:
    def __init__(self, ledger: Ledger, backoff: Backoff) -> None:
        self._ledger, self._backoff = ledger, backoff
        self.written_at = 0.0
        self._card_withheld = False
        self._channel_writes: deque[float] = deque(maxlen=WRITES)

    def note_write(self, now: float, *, by_channel: bool) -> None:
        """Note that Discord has accepted a write to a main message."""
        self.written_at = now
        if by_channel:
            self._channel_writes.append(now)

    def note_card_withheld(self) -> None:
        """Note that someone asked for their card and did not get it, which counts as a failure."""
        self._card_withheld = True

    def report(self, plan: Plan, stale: list[MessageKey], now: float) -> tuple[Report, Cause | None]:
        """Give the report, and the lasting reason why the main messages are behind, if there is one."""
        backoff, secrets, no_dm = self._backoff, plan.layout.secrets, self._ledger.closed_dms
        behind = [key for key in stale if key.kind in MAIN_KINDS and plan.wants(key)]
        failing = any(map(backoff.is_failing, behind))
        refusals = [backoff.causes[key] for key in behind if backoff.is_parked(key)]
        withheld, self._card_withheld = self._card_withheld, False
        # After the hourglass `secrets` is empty, so fall back on the seats with closed DMs.
        with_cards = {key.number for key in secrets} or no_dm
        seen = frozenset(filter(self._has_shown_card, with_cards))
        self._ledger.had_a_look |= seen  # a card's message may go before the hourglass ends
        calls = (key for key in stale if key.kind is MessageKind.CALL and plan.wants(key))
        report = Report(
            pool_shown=all(key.kind is not MessageKind.POOL for key in behind),
            shown=not behind,
            failing=(failing or withheld) and not refusals,
            forbidden=bool(refusals),
            written_at=0 if behind else self.written_at,
            room_at=self._room_at(plan, now),
            cards_out=bool(secrets) and with_cards - seen <= no_dm,
            calling=not all(map(backoff.is_parked, calls)),
            closed_dms=frozenset(no_dm),
            unfetched=bool((with_cards - seen) & no_dm),
            cards_seen=seen,
            never_shown=frozenset(no_dm - self._ledger.had_a_look),
            gone=plan.channel_gone,
            moved_on=self._ledger.moved_on,
        )
        cause = refusals[0] if refusals else Cause.OUTAGE if failing else None
        return report, Cause.CHANNEL_GONE if plan.channel_gone else cause

    def _has_shown_card(self, seat: int) -> bool:
        dm = self._ledger.messages.get(MessageKey(MessageKind.DM, seat))
        copy = self._ledger.messages.get(MessageKey(MessageKind.CARD, seat))
        return bool(copy and copy.message_id) or bool(dm and dm.holds_card and dm.shows)

    def _room_at(self, plan: Plan, now: float) -> float:
        """Give the time from which the channel's rate limit lets every main message be edited once more."""
        if not self._channel_writes or self._channel_writes[-1] + WRITES_SECONDS < now:
            return 0
        main = (self._ledger.messages.get(key) for key in plan.main())
        may_stay = WRITES - sum(1 for message in main if message and not message.live_token(now))
        writes = self._channel_writes
        return writes[-may_stay - 1] + WRITES_SECONDS if len(writes) > may_stay else 0
