"""A limit for each person on what costs pictures, writes or Discord's budget. Moves are never limited."""

from bot.clock import Clock

BURST = 20
SECONDS_EACH = 2.0


class Throttle:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._paid_off_at: dict[int, float] = {}  # ordered by last use

    def allows(self, user_id: int, share: float = 1) -> bool:
        now, debts = self._clock.now(), self._paid_off_at
        while debts and debts[oldest := next(iter(debts))] <= now:
            del debts[oldest]
        paid_off_at = max(debts.get(user_id, now), now) + SECONDS_EACH * share
        if paid_off_at > now + BURST * SECONDS_EACH:
            return False
        debts.pop(user_id, None)
        debts[user_id] = paid_off_at
        return True
