"""Limits how often each person may ask for what costs pictures, writes or Discord's budget."""

from bot.clock import Clock

BURST = 20
SECONDS_EACH = 2.0


class Throttle:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._paid_off_at: dict[int, float] = {}  # ordered by last use

    def allows(self, asker_id: int, cost: float = 1) -> bool:
        """Say whether this person or server may make a request of this cost now, and count it if so."""
        now, debts = self._clock.now(), self._paid_off_at
        while debts and debts[oldest := next(iter(debts))] <= now:
            del debts[oldest]
        paid_off_at = max(debts.get(asker_id, now), now) + SECONDS_EACH * cost
        if paid_off_at > now + BURST * SECONDS_EACH:
            return False
        debts.pop(asker_id, None)
        debts[asker_id] = paid_off_at
        return True
